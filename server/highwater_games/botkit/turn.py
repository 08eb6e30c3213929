"""`Turn`: all that a bot is told, and the helpers that most bots would otherwise write."""

import functools
import math
import pprint
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from highwater_games import running
from highwater_games.botkit.model import Model
from highwater_games.botkit.notes import Notes
from highwater_games.botkit.positions import seat_state_at
from highwater_games.directions import Pos
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import visible_state
from highwater_games.grid import Grid
from highwater_games.registry import find_game, rules_of
from highwater_games.rng import Rng
from highwater_games.running import AnyGame
from highwater_games.seat_view import SeatView
from highwater_protocol.codec import pack, unpack
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.replay import MAX_BYTES, read_replay
from highwater_protocol.states import waiting_in
from highwater_protocol.values import Map


class Turn:
    """One moment of one game, from one seat. Positions are `(row, col)` from the top left."""

    _notes: Notes | None = None

    def __init__(
        self,
        game: str,
        state: Map | Callable[[], bytes],
        seat: int,
        options: Map,
        memory: dict[Any, Any] | None = None,
        rng: random.Random | None = None,
        countdown: Callable[[], float] = lambda: math.inf,
    ) -> None:
        """`state` may be a function that gives it packed, to be called if the bot reads it."""
        self.game = game
        self.seat = seat
        self.options = options
        self.memory = {} if memory is None else memory
        self.rng = rng or random.Random(0)
        self._countdown = countdown
        if isinstance(state, dict):
            self.state = state
        else:
            self._packed_state = state

    @functools.cached_property
    def state(self) -> Map:
        """The room's state. It is this turn's own copy."""
        state: Map = unpack(self._packed_state())
        return state

    def __getstate__(self) -> Map:
        """A copy may outlive the position, so it takes the state along."""
        return vars(self) | {"state": self.state, "_packed_state": None}

    @classmethod
    def from_board(
        cls, board: str, game: str = DEFAULT_GAME, *, seat: int = 0, **options: Any
    ) -> Self:
        """A turn on a drawn board, for a bot's tests. `P` is seat 0 and `Q` seat 1."""
        rules = running.start(find_game(game), options | {"board": board}, 0)
        if not 0 <= seat < len(rules.scores()):
            raise ValueError(f"{game} has no seat {seat}")
        if rules.turn is not None:
            rules.turn = seat
        engine = Engine.offline(rules, 0)
        return cls(game, visible_state(engine, seat), seat, engine.setup.options)

    @classmethod
    def from_replay(cls, path: Any, seq: int, *, seat: int | None = None) -> Self:
        """The turn after `seq` steps of a replay file, by default for the seat that moved next."""
        with open(path, "rb") as file:  # noqa: PTH123 (only a bot's tests come here)
            replay = read_replay(file.read(MAX_BYTES + 1))
        seat, state = seat_state_at(replay, seq, seat)
        return cls(replay.header.game, state, seat, replay.header.options)

    @property
    def time_left(self) -> float:
        """Seconds until this seat loses on time, counting down; infinite with no clock."""
        return self._countdown()

    @functools.cached_property
    def legal(self) -> list[Any]:
        """What `move` may return."""
        if waiting_in(self.state) or self.state["status"] != "playing":
            return list(self.state["legal"] or ())
        return rules_of(self.game).possible_actions(seat_view(self))

    @property
    def pos(self) -> Pos:
        return self._grid.position_of(self.seat)

    @property
    def opponent(self) -> Pos | None:
        """Where the other player stands, if there are two."""
        players = self._grid.players
        return players[1 - self.seat] if len(players) == 2 else None

    @property
    def threats(self) -> list[Pos]:
        """Where the dangerous figures are."""
        return self._grid.threats

    @functools.cached_property
    def targets(self) -> frozenset[Pos]:
        """The cells that are worth reaching."""
        return frozenset(self._grid.targets())

    def neighbours(self, pos: Sequence[int] | None = None) -> dict[str, Pos]:
        """The open directions from a cell, each with where it leads."""
        return self._grid.neighbours(pos or self.pos)

    def distances(
        self, start: Sequence[int] | None = None, *, avoid: Iterable[Sequence[int]] = ()
    ) -> dict[Pos, int]:
        """The steps to each cell that can be reached, nearest first."""
        return self._grid.distances(start or self.pos, _positions(avoid))

    def path_to(
        self,
        goal: Sequence[int] | Iterable[Sequence[int]],
        *,
        start: Sequence[int] | None = None,
        avoid: Iterable[Sequence[int]] = (),
    ) -> list[str] | None:
        """The directions of a shortest path to a cell, or to the nearest of many; else None."""
        return self._grid.path(start or self.pos, _positions(goal), _positions(avoid))

    def model(self) -> Model:
        """The game as it stands, built from what this seat can see and nothing else."""
        kind, options = _rules(self.game, pack(self.options))
        luck = Rng(self.rng.getrandbits(64), "model")
        rules = kind.from_seat_view(options, seat_view(self), luck)
        return Model(rules, self.options, self.seat)

    def note(self, text: object) -> None:
        """Keep a line of text with this move, for the replay. No opponent sees it."""
        self._notes = self._notes or Notes()
        self._notes.note(text)

    def mark(self, cells: Iterable[Any], label: object = None) -> None:
        """Point out a cell, or several, on the replay's board."""
        self._notes = self._notes or Notes()
        self._notes.mark(cells, label)

    def __str__(self) -> str:
        """The board in plain characters, or the game's view if it has no board."""
        if drawing := self._grid_if_any and self._grid_if_any.drawing():
            return drawing.rstrip("\n")
        own = {"private": self.state["private"]} if self.state.get("private") else {}
        return pprint.pformat(self.state["game"] | own, compact=True, sort_dicts=False, width=100)

    def __repr__(self) -> str:
        return f"<Turn of seat {self.seat} in {self.game}>"

    @functools.cached_property
    def _grid_if_any(self) -> Grid | None:
        return rules_of(self.game).read_grid(seat_view(self))

    @property
    def _grid(self) -> Grid:
        if (grid := self._grid_if_any) is None:
            raise LookupError(f"{self.game} has no grid to walk just now; read turn.state")
        return grid


def notes_of(turn: Turn) -> Map:
    return turn._notes.written() if turn._notes else {}


def seat_view(turn: Turn) -> SeatView:
    state = turn.state
    private = state.get("private", {})
    return SeatView(turn.seat, state["game"], turn.options, private, waiting_in(state))


def seed_for_bot(seed: int | str, stream: int) -> str:
    """A seed for a bot's own random numbers. It is a digest, which hides the game's seed."""
    return str(Rng(seed, f"bot {stream}").dump()[0])


def _positions(cells: Any) -> frozenset[Pos] | set[Pos]:
    if isinstance(cells, set | frozenset):
        return cells
    cells = list(cells)
    is_one = bool(cells) and not isinstance(cells[0], Iterable)
    return {(row, col) for row, col in ([cells] if is_one else cells)}


@functools.lru_cache(maxsize=64)
def _rules(game: str, packed_options: bytes) -> tuple[type[AnyGame], Any]:
    kind = find_game(game)
    return kind, running.stored_options(kind, unpack(packed_options))
