"""What happens to a table next if nobody does anything, and when."""

from highwater_server.rooms.table import Input, Table
from highwater_server.settings import Limits

NEVER = 2**53 - 1

AGE: Input = ("age",)
REMOVE: Input = ("remove",)
"""Not a change to the table, but the end of it."""

_NOT_BEGUN: Input = ("stop", "aborted", "The game was not begun in time.")
_ABANDONED: Input = ("stop", "aborted", "The game was left alone for too long.")


def next_deadline(table: Table, limits: Limits) -> tuple[int, Input]:
    progress, setup = table.progress, table.setup
    if progress.status == "waiting":
        return progress.changed_at + limits.waiting_s * 1000, REMOVE
    if progress.status == "finished":
        if setup.event is not None:
            return NEVER, REMOVE
        kept_s = limits.simulated_s if setup.timing == "simulation" else limits.finished_s
        return progress.changed_at + kept_s * 1000, REMOVE
    if progress.clock is not None and table.turn is not None:
        if progress.clock.yet_to_move:
            if setup.show_up_s is not None:
                since = max(progress.began_at, progress.clock.turn_began_at)
                return since + setup.show_up_s * 1000, ("no_show", table.turn)
            return progress.began_at + limits.begin_s * 1000, _NOT_BEGUN
        return progress.clock.runs_out_at(table.turn), ("time_out", table.turn)
    if setup.timing == "lasting":
        if (quiet_ms := table.game.changes_in_ms()) is not None:
            return progress.aged_to + max(quiet_ms, 1), AGE
        return progress.aged_to + limits.dormant_s * 1000 - table.game.dormant_ms(), REMOVE
    if setup.channel:
        return NEVER, _ABANDONED
    return progress.changed_at + limits.playing_s * 1000, _ABANDONED
