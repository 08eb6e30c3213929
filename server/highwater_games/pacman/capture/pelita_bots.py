"""Running a Pelita bot as a function of a `Turn`. This needs the `pelita` extra.

Pelita's own `Team` builds the `Bot` objects and keeps `state`, so a bot finds all that it knows.
Pelita's positions are `(x, y)`, where ours are `(row, col)`.
"""

import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pelita.team import Team

from highwater_games import Turn
from highwater_games.pacman.capture.board import WALL, Board, Map, Pos, pos_of
from highwater_games.pacman.capture.seen import shown_positions


class _Team(Team):
    @staticmethod
    def apply_move_fn(move_fn: Callable[..., Any], bot: Any, state: Any) -> Map:
        """Pelita would catch the bot's exception. Our runner reports it, with its line."""
        return {"move": move_fn(bot, state)}


class PelitaBot:
    def __init__(self, move: Callable[..., Any], name: str | None) -> None:
        self._move, self._name = move, name

    def __call__(self, turn: Turn) -> str:
        view = turn.state["game"]
        board, mover = Board(view["walls"]), view["mover"]
        told = self._game_state(turn)
        if "team" not in turn.memory:
            turn.memory["team"] = self._new_team(turn, board)
        elif turn.options["seats"] == 4:
            # `Team` extends a character's track on its team-mate's turn, which another seat had.
            turn.memory["team"].get_move(told | {"bot_turn": 1 - mover // 2})
        reply = turn.memory["team"].get_move(told)
        _show_thoughts(turn, reply)
        here = pos_of(turn.state["private"]["positions"][mover])
        return _action_for(reply["move"], {_xy(to): way for way, to in board.moves(here).items()})

    def _new_team(self, turn: Turn, board: Board) -> Team:
        seat, seats = turn.seat, turn.options["seats"]

        def move(bot: Any, state: Any) -> Any:
            return self._move(bot, state) if seats == 2 or bot.turn == seat // 2 else None

        cells = ((row, col) for row in range(board.rows) for col in range(board.cols))
        walls = _xys((row, col) for row, col in cells if board.walls[row][col] == WALL)
        setup = {"walls": walls, "shape": (board.cols, board.rows)}
        team = _Team(move)
        team.set_initial(seat % 2, setup | {"seed": turn.rng.getrandbits(63)})  # type: ignore[no-untyped-call]
        return team

    def _game_state(self, turn: Turn) -> Map:
        view, team = turn.state["game"], turn.seat % 2
        own = {"shaded_food": _xys(food["pos"] for food in turn.state["private"]["shaded"])}
        return {
            "team": _team_state(turn, team, self._name) | own,
            "enemy": _team_state(turn, 1 - team, None),
            "round": view["round"],
            "bot_turn": view["mover"] // 2,
        }


def _team_state(turn: Turn, team: int, name: str | None) -> Map:
    view, private = turn.state["game"], turn.state["private"]
    public = view["characters"][team::2]
    return {
        "team_index": team,
        "name": name or turn.state["seats"][team]["name"],
        "team_time": 0.0,
        "score": view["scores"][team],
        "food": _xys(view["food"][team]),
        "bot_positions": _xys(shown_positions(view, private)[team::2]),
        "is_noisy": [pos is None for pos in private["positions"][team::2]],
        "kills": [each["kills"] for each in public],
        "deaths": [each["deaths"] for each in public],
        "bot_was_killed": [each["was_killed"] for each in public],
    }


def _show_thoughts(turn: Turn, reply: Map) -> None:
    if reply["say"]:
        turn.note(reply["say"])
    painted = defaultdict(list)
    for cell in reply["overlay"]:
        painted[cell["color"]].append(cell["pos"][::-1])
    for colour, cells in painted.items():
        turn.mark(cells, colour)


def _action_for(answer: Any, actions: dict[Pos, str]) -> str:
    try:
        return actions[tuple(answer)]
    except (KeyError, TypeError):
        raise ValueError(
            f"move returned {reprlib.repr(answer)}, "
            f"which is not one of bot.legal_positions: {sorted(actions)}"
        ) from None


def _xy(pos: Sequence[int]) -> Pos:
    return pos[1], pos[0]


def _xys(cells: Iterable[Sequence[int]]) -> list[Pos]:
    return [_xy(pos) for pos in cells]
