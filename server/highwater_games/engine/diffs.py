"""The diff that each input makes. Play that nobody watches or records does without this."""

from highwater_games.engine.inputs import PLAY, Act, Input
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import header, turns
from highwater_games.report import Report
from highwater_games.running import complete_report, view_before
from highwater_protocol.codec import pack, unpack
from highwater_protocol.messages import Diff
from highwater_protocol.ops import diff
from highwater_protocol.shapes import write
from highwater_protocol.values import Map


class Differ:
    """Once an engine has one, every input must go through it."""

    __slots__ = ("_engine", "_header", "_turns")

    def __init__(self, engine: Engine) -> None:
        self._engine, self._header = engine, header(engine)
        self._turns: Map = unpack(pack(turns(engine)))

    def apply(self, change: Input, at: int) -> Map:
        """Returns a complete `Diff` in its wire form, which is much quicker to build directly."""
        engine, report = self._engine, Report()
        game, progress = engine.game, engine.progress
        is_routine = type(change) in PLAY and not progress.away
        view = view_before(game)
        clock_changed = engine.apply(change, at, report)
        complete_report(game, view, report)
        if not is_routine or progress.status != "playing":
            before, self._header = self._header, header(engine)
            report.ops += diff(before, self._header)
        if engine.setup.per_seat:
            # Copied, or a list shared with the game would hide its changes.
            before, self._turns = self._turns, unpack(pack(turns(engine)))
            report.ops += diff(before, self._turns)
        else:
            self._add_turn(report)
        message: Map = {"type": Diff.type, "seq": progress.seq, "ops": report.ops}
        if type(change) is Act:
            message["by"] = change[:2]
        if report.events:
            message["events"] = report.events
        if clock_changed:
            message["clock"] = write(engine.clock_reading(at))
        return message

    def _add_turn(self, report: Report) -> None:
        """What `diff` would do with `turns`, but quicker, and with `legal` in one op."""
        shown, waiting = self._turns, self._engine.waiting()
        turn = waiting[0] if waiting else None
        legal = None if turn is None else self._engine.game.legal_for(turn)
        if turn != shown["turn"]:
            report.ops.append((("turn",), turn))
        if legal != shown["legal"]:
            report.ops.append((("legal",), legal))
        shown["turn"], shown["legal"] = turn, legal
        for event in report.events:
            if "private_to" in event:
                raise TypeError("a game with private events must define private_view")
