"""What happens to a room next if nobody does anything, and when."""

from highwater_games.engine import inputs
from highwater_games.engine.inputs import Input
from highwater_games.engine.machine import Engine
from highwater_server.settings import Limits

NEVER = 2**53 - 1

AGE = inputs.Age()
REMOVE = inputs.Stop("expired", "")
"""Compared by identity, and never applied: it stands for removing the room."""

_NOT_BEGUN = inputs.Stop("aborted", "The game was not begun in time.")
_ABANDONED = inputs.Stop("aborted", "The game was left alone for too long.")


def next_deadline(engine: Engine, limits: Limits) -> tuple[int, Input]:
    progress, setup = engine.progress, engine.setup
    if progress.status == "waiting":
        return progress.changed_at + limits.waiting_s * 1000, REMOVE
    if progress.status == "finished":
        if setup.event is not None:
            return NEVER, REMOVE
        kept_s = limits.simulated_s if setup.timing == "simulation" else limits.finished_s
        return progress.changed_at + kept_s * 1000, REMOVE
    if (forfeit := engine.next_forfeit()) is not None:
        return forfeit
    if progress.clock is not None and engine.waiting():
        return progress.began_at + limits.begin_s * 1000, _NOT_BEGUN
    if setup.timing == "lasting":
        if (quiet_ms := engine.game.changes_in_ms()) is not None:
            return progress.aged_to + max(quiet_ms, 1), AGE
        return progress.aged_to + limits.dormant_s * 1000 - engine.game.dormant_ms(), REMOVE
    if setup.channel:
        return NEVER, _ABANDONED
    return progress.changed_at + limits.playing_s * 1000, _ABANDONED
