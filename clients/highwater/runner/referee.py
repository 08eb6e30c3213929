"""One game with no server: what a room does, less the sockets and the journal."""

from collections.abc import Sequence
from typing import Any

from highwater_games import SILENT, IllegalAction, Report, Result, running
from highwater_games.botkit.model import pass_time
from highwater_games.botkit.turn import Turn, state_of
from highwater_games.registry import find_game
from highwater_protocol import replay
from highwater_protocol.codec import Encoding, encode, pack, unpack
from highwater_protocol.errors import bad_request
from highwater_protocol.ops import diff
from highwater_protocol.values import Map

_REPLAY_MOVE_MS = 100
"""Bots move too fast to watch, so a replay spaces their turns evenly."""


def seated_options(game: str, options: Map) -> Map:
    """A simulation that a player can drive is of use to a bot only when it is driven."""
    return (
        {"driven": True} | options if hasattr(find_game(game).options_type(), "driven") else options
    )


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
        self.rules = running.start(find_game(game), seated_options(game, options), seed)
        self.options = running.shown_options(self.rules)
        self.traits = self.rules.traits(self.rules.options)
        if not self.traits.seats:
            raise bad_request(f"with these options, {game} has no seat for a bot")
        if names is not None and len(names) != self.traits.seats:
            wanted = "1 bot" if self.traits.seats == 1 else f"{self.traits.seats} bots"
            raise bad_request(f"{game} takes {wanted}, not {len(names)}")
        self._names = names
        self._recording = _Recording(self, seed) if record else None

    def state(self) -> Map:
        return state_of(self.rules, self._names)

    def turn(self, seat: int) -> Turn:
        return Turn(self.rules.name, self.state(), seat, self.options)

    def act(self, seat: int, action: Any) -> None:
        """Raises `IllegalAction`. In a game without turns, None does nothing."""
        if self.rules.result is not None:
            raise IllegalAction("the game is over")
        in_turns = self.rules.turn is not None
        if in_turns or action is not None:
            report = self._report()
            self.rules.act(seat, action, report)
            self._record(report, _REPLAY_MOVE_MS if in_turns else 0, seat)

    def pass_time(self, *, waiting: bool = False) -> None:
        """In a game without turns, call this after each seat has had its chance to act."""
        if self.rules.result is None:
            report = self._report()
            self._record(report, pass_time(self.rules, report, waiting=waiting))

    def end(self, result: Result) -> None:
        self.rules.result = result
        self._record(self._report(), _REPLAY_MOVE_MS)

    def replay(self) -> bytes | None:
        return b"".join(self._recording.lines) if self._recording else None

    def _report(self) -> Report:
        return Report() if self._recording else SILENT

    def _record(self, report: Report, ms: float, seat: int | None = None) -> None:
        if self._recording:
            if self.rules.result is not None:
                report.event("end", self.rules.result.text)
            self._recording.add(self.state(), report, ms, seat)


class _Recording:
    def __init__(self, referee: Referee, seed: int | str) -> None:
        self._state: Map = unpack(pack(referee.state()))
        self._reports_changes = referee.rules.reports_changes
        self._at_ms = 0.0
        self.lines: list[bytes] = []
        self._write(
            {
                "format": replay.FORMAT,
                "version": replay.VERSION,
                "game": referee.rules.name,
                "seq": 0,
                "state": self._state,
                "options": referee.options,
                "timing": referee.traits.timing,
                "clock": None,
                "seed": seed,
            }
        )

    def add(self, state: Map, report: Report, ms: float, seat: int | None) -> None:
        if self._reports_changes:
            state["game"] = self._state["game"] = None
        before, self._state = self._state, unpack(pack(state))
        self._at_ms += ms
        line: Map = {"type": "diff", "seq": len(self.lines), "at_ms": round(self._at_ms)}
        line["ops"] = report.ops + diff(before, self._state)
        if seat is not None:
            line["by"] = [seat, None]
        if report.events:
            line["events"] = report.events
        if line["ops"] or report.events:
            self._write(line)

    def _write(self, line: Map) -> None:
        self.lines.append(encode(line, Encoding.JSON) + b"\n")
