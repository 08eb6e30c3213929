"""Reading what one seat is shown."""

from highwater_games import Grid, Rng, SeatView
from highwater_games.pacman.capture.board import LETTERS, WALL, Board, Map, Pos, apart, pos_of
from highwater_games.pacman.capture.options import NOISE, SIGHT

_IS_OPEN = bytes(code != ord(WALL) for code in range(256))


def moves_made(view: Map) -> int:
    made: int = (view["round"] - 1) * 4 + view["mover"]
    return made


def character_of(seen: SeatView, seat: int) -> int:
    """The character that a seat moves now, or will move next."""
    mover: int = seen.view["mover"]
    return seat if seen.options["seats"] == 4 else (mover + (seat - mover) % 2) % 4


def shown_positions(view: Map, private: Map) -> list[Pos]:
    """By character: where it is, or else its guess."""
    both = zip(private["positions"], view["characters"], strict=True)
    return [pos_of(exact or public["guess"]) for exact, public in both]


def unseen_cells(board: Board, view: Map, private: Map, number: int) -> list[Pos]:
    """Where an opponent that is out of sight can be, to judge by the last look alone."""
    near, mover = board.around(view["characters"][number]["guess"], NOISE), view["mover"]
    if mover % 2 == number % 2:  # the one that looked has moved since
        return near
    return [pos for pos in near if apart(pos, private["positions"][mover]) > SIGHT] or near


def invented_secrets(seen: SeatView, rng: Rng) -> Map:
    """The part of a dump that the public view lacks, with a possible cell for each unseen one."""
    board, known, team = Board(seen.view["walls"]), seen.private["positions"], seen.seat % 2
    return {
        "positions": [
            pos or rng.choice(unseen_cells(board, seen.view, seen.private, number))
            for number, pos in enumerate(known)
        ],
        "sighted": [None if number % 2 == team else pos for number, pos in enumerate(known)],
        "shaded": [seen.private["shaded"] if half == team else [] for half in (0, 1)],
    }


def grid_of(seen: SeatView) -> Grid:
    """Its targets are the other team's food, and its threats the ghosts that are in sight."""
    board, other = Board(seen.view["walls"]), 1 - seen.seat % 2
    shown = shown_positions(seen.view, seen.private)
    sighted = filter(None, seen.private["positions"][other::2])
    return Grid(
        "".join(board.walls).encode().translate(_IS_OPEN),
        board.cols,
        [shown[character_of(seen, seat)] for seat in range(seen.options["seats"])],
        threats=[pos for pos in sighted if board.owner(pos) == other],
        targets=lambda: [pos_of(pos) for pos in seen.view["food"][other]],
        drawing=lambda: drawing_of(seen.view, shown),
    )


def drawing_of(view: Map, positions: list[Pos]) -> str:
    """A Pelita layout."""
    cells = [list(line) for line in view["walls"]]
    for row, col in view["food"][0] + view["food"][1]:
        cells[row][col] = "."
    for letter, (row, col) in zip(LETTERS, positions, strict=True):
        cells[row][col] = letter
    return "".join("".join(line) + "\n" for line in cells)
