"""Games played in advance, so that the load generator spends no time on choosing moves."""

import random

import attrs

from highwater_games import SILENT
from highwater_games.botkit.house import house_bot
from highwater_games.botkit.turn import Turn
from highwater_games.engine.inputs import Act
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import visible_state
from highwater_games.registry import find_game
from highwater_games.running import shown_options, start
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.values import Map


@attrs.frozen(eq=False)
class Script:
    game: str
    seed: int
    opening: Map
    """The game's first view."""
    moves: list[str]
    """Seat 0's first. The game's last move is left out, so its room stays in play."""


def script(seed: int, most_moves: int = 10_000, name: str = DEFAULT_GAME) -> Script:
    """Greedy house bots play the game, whose two seats must alternate, with its default options."""
    game = start(find_game(name), {}, seed)
    greedy, dice = house_bot("greedy", name), random.Random(0)
    opening, options = game.view(), shown_options(game)
    engine, moves = Engine.offline(game, seed), list[str]()
    while len(moves) < most_moves:
        seat = len(moves) % 2
        move = greedy(Turn(name, visible_state(engine, seat), seat, options, rng=dice))
        engine.apply(Act(seat, None, move), 0, SILENT)
        if game.result is not None:
            break
        moves.append(move)
    return Script(name, seed, opening, moves)
