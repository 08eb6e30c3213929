"""Driving the engine with no server: time passes only when the referee says so."""

from collections.abc import Sequence
from typing import Any

from highwater_games import SILENT, running
from highwater_games.botkit.model import ageing_ms
from highwater_games.botkit.turn import Turn
from highwater_games.engine import inputs
from highwater_games.engine.diffs import Differ
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import complete_state, visible_state
from highwater_games.engine.transcripts import replay_header, replay_line
from highwater_games.registry import find_game
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map

_REPLAY_MOVE_MS = 100
"""Bots move too fast to watch, so a replay spaces their turns evenly."""


class Referee:
    def __init__(
        self,
        game: str,
        options: Map,
        seed: int | str,
        names: Sequence[str] | None = None,
        *,
        record: bool = False,
    ) -> None:
        kind = find_game(game)
        self.rules = running.start(kind, kind.options_for_bots() | options, seed)
        self.traits = kind.traits(self.rules.options)
        if not self.traits.seats:
            raise bad_request(f"with these options, {game} has no seat for a bot")
        if names is not None and len(names) != self.traits.seats:
            wanted = "1 bot" if self.traits.seats == 1 else f"{self.traits.seats} bots"
            raise bad_request(f"{game} takes {wanted}, not {len(names)}")
        self.engine = engine = Engine.offline(self.rules, seed, names)
        self.options = engine.setup.options
        self._now, self._replay_ms = 0, 0.0
        self._differ: Differ | None = None
        self._thoughts: list[Map] = []
        self._viewer: Viewer = "all" if engine.setup.per_seat else None
        self._scores: list[int] = []
        self._lines: list[bytes] = []
        if record:
            self.start_recording()

    def start_recording(self, shown_names: Sequence[str | None] = ()) -> None:
        """Before the first move. Seats that are given a name take it."""
        engine = self.engine
        for seat, name in enumerate(shown_names):
            engine.seat(seat).name = name or engine.seat(seat).name
        self._differ, state = Differ(engine), complete_state(engine)
        self._scores = list(self.rules.scores())
        self._lines = [
            replay_header(engine.setup, state, self._viewer, finished=True, scores=self._scores)
        ]

    def keep_thought(self, thought: Map) -> Map:
        """It goes on the replay's next line, and can be added to until then."""
        self._thoughts.append(thought)
        return thought

    @property
    def is_over(self) -> bool:
        return self.engine.progress.result is not None

    def state(self, viewer: Viewer = None) -> Map:
        return visible_state(self.engine, viewer)

    def turn(self, seat: int) -> Turn:
        return Turn(self.rules.name, self.state(seat), seat, self.options)

    def act(self, seat: int, action: Any) -> None:
        """Raises `IllegalAction`. In a game without turns, None does nothing."""
        in_turns = bool(self.engine.waiting())
        if in_turns or action is not None:
            self.apply(inputs.Act(seat, None, action), _REPLAY_MOVE_MS if in_turns else 0)

    def pass_time(self, *, waiting: bool = False) -> None:
        """In a game without turns, call this after each seat has had its chance to act."""
        if not self.is_over and self.traits.timing == "lasting":
            self._now += (ms := ageing_ms(self.rules, waiting=waiting))
            self.apply(inputs.Age(), ms)
        elif rate := self.engine.tick_rate():
            self.apply(inputs.Tick(), 1000 / rate)

    def apply(self, change: inputs.Input, replay_ms: float = _REPLAY_MOVE_MS) -> None:
        if self._differ is None:
            self.engine.apply(change, self._now, SILENT)
        else:
            diff = self._differ.apply(change, self._now)
            if self._thoughts:
                diff["thoughts"], self._thoughts = self._thoughts, []
            if (scores := list(self.rules.scores())) != self._scores:
                diff["scores"] = self._scores = scores
            self._replay_ms += replay_ms
            self._lines.append(replay_line(diff, self._viewer, round(self._replay_ms)))

    def replay(self) -> bytes | None:
        """It shows every seat's secrets."""
        return b"".join(self._lines) or None
