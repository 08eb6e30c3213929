"""What the Pac-Man rules cost, with no server: `python -m tests.benchmarks.pacman`."""

import gc
import statistics
import time
import tracemalloc

from highwater_games import SILENT, Report, Rng
from highwater_games.directions import DIRECTIONS
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.careful import careful_move
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.solo import Solo
from highwater_games.running import start
from highwater_protocol.codec import pack


def cpu_us(work, times):
    began = time.process_time()
    for index in range(times):
        work(index)
    return (time.process_time() - began) / times * 1e6


def bytes_each(make, count):
    gc.collect()
    tracemalloc.start()
    kept = [make(index) for index in range(count)]
    gc.collect()
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return used / len(kept)


def move_us(kind, options, moves=100_000):
    """`legal` and `act` in random play, the choice of move included."""
    dice, first = Rng(0, "bot"), start(kind, options, 0)
    game, began = first.copy(), time.process_time()
    for _ in range(moves):
        if game.result:
            game = first.copy()
        game.act(game.turn, dice.choice(game.legal()), SILENT)
    return (time.process_time() - began) / moves * 1e6


def tick_us(options, new_report, ticks=20_000):
    """Ticks under random keys, with lives enough to pass through every mode."""
    dice, first = Rng(0, "bot"), start(Arcade, options | {"lives": 99}, 0)
    game, began = first.copy(), time.process_time()
    for index in range(ticks):
        if game.result:
            game = first.copy()
        if game.waiting or index % 3 == 0:
            game.act(0, dice.choice(DIRECTIONS), SILENT)
        game.tick(new_report())
    return (time.process_time() - began) / ticks * 1e6


def duel_frame_bytes(games=5):
    """The mean msgpack diff of whole duels, with the two ops and the fields that a room adds."""
    sizes = []
    for seed in range(games):
        game, seq = start(Duel, {}, seed), 0
        while not game.result:
            seat, report, seq = game.turn, Report(), seq + 1
            game.act(seat, careful_move(game), report)
            ops = [*report.ops, [["turn"], game.turn], [["legal"], game.legal()]]
            sizes.append(
                len(pack({"type": "diff", "seq": seq, "ops": ops, "by": [seat, seq // 2]}))
            )
    return statistics.mean(sizes)


def print_defaults():
    for kind in (Duel, Solo, Arcade):
        game = start(kind, {}, 0)
        starting = cpu_us(lambda seed, kind=kind: start(kind, {}, seed), 100)
        memory = bytes_each(lambda seed, kind=kind: start(kind, {}, 100 + seed), 100)
        copying = cpu_us(lambda _, game=game: game.copy(), 10_000)
        print(
            f"{kind.name}: start {starting / 1000:.1f} ms, copy {copying:.1f} µs, "
            f"{memory / 1000:.1f} KB a game"
        )
    for kind in (Duel, Solo):
        print(f"{kind.name}: {1e6 / move_us(kind, {}):,.0f} moves a second")
    print(f"pacman-duel: {duel_frame_bytes():.0f} bytes a frame")
    print(
        f"pacman-arcade: a tick takes {tick_us({}, Report):.0f} µs, "
        f"or {tick_us({}, lambda: SILENT):.0f} µs unreported"
    )


def print_growth():
    print("\nFor each cell of the board:")
    print("side  duel start µs  duel bytes  read file µs  arcade tick ns  arcade bytes")
    for side in (25, 50, 100):
        size, cells = {"rows": side, "cols": side}, side * side
        boards = [
            {"board": start(Solo, size | {"ghosts": 4}, seed).layout().display()}
            for seed in range(5)
        ]
        figures = (
            cpu_us(lambda seed, size=size: start(Duel, size, seed), 20),
            bytes_each(lambda seed, size=size: start(Duel, size, 100 + seed), 3),
            cpu_us(lambda _, board=boards[0]: start(Solo, board, 0), 5),
            tick_us(boards[1], Report, ticks=1000) * 1000,
            bytes_each(lambda at, boards=boards: chased(boards[2 + at]), 1),
        )
        print(f"{side:4}" + "".join(f"{figure / cells:14.1f}" for figure in figures))


def chased(options):
    """An arcade game that has run long enough to remember some searches."""
    game, dice = start(Arcade, options | {"lives": 99}, 0), Rng(0, "bot")
    for _ in range(150):
        game.act(0, dice.choice(DIRECTIONS), SILENT)
        game.tick(SILENT)
    return game


if __name__ == "__main__":
    print_defaults()
    print_growth()
