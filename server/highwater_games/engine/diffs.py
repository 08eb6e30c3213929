"""The diff that each input makes. Play that nobody watches or records does without this."""

from highwater_games.engine.inputs import PLAY, Act, Input
from highwater_games.engine.machine import Engine
from highwater_games.report import Report
from highwater_games.running import complete_report, view_before
from highwater_protocol.messages import Diff
from highwater_protocol.ops import diff
from highwater_protocol.shapes import write
from highwater_protocol.values import Map


class Differ:
    """Once an engine has one, every input must go through it."""

    __slots__ = ("_engine", "_header", "_legal", "_turn")

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._header, self._turn, self._legal = engine.header(), engine.turn, engine.legal()

    def apply(self, change: Input, at: int) -> Map:
        """Returns a `Diff` in its wire form, which is much quicker to build directly."""
        engine, report = self._engine, Report()
        game, progress = engine.game, engine.progress
        is_routine = type(change) in PLAY and not progress.away
        view = view_before(game)
        clock_changed = engine.apply(change, at, report)
        complete_report(game, view, report)
        if not is_routine or progress.status != "playing":
            before, self._header = self._header, engine.header()
            report.ops += diff(before, self._header)
        turn = engine.turn
        legal = None if turn is None else game.legal()
        if turn != self._turn:
            report.ops.append((("turn",), turn))
        if legal != self._legal:
            report.ops.append((("legal",), legal))
        self._turn, self._legal = turn, legal
        message: Map = {"type": Diff.type, "seq": progress.seq, "ops": report.ops}
        if type(change) is Act:
            message["by"] = change[:2]
        if report.events:
            message["events"] = report.events
        if clock_changed:
            message["clock"] = write(engine.clock_reading(at))
        return message
