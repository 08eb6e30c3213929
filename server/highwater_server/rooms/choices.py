"""The `choices` message, for the sockets that have asked for it."""

from highwater_games.engine import choices
from highwater_games.engine.machine import Engine
from highwater_protocol.messages import Choices


def choices_in(engine: Engine, now: int) -> Choices:
    setup, progress = engine.setup, engine.progress
    forfeit = engine.next_forfeit() if choices.yet_to_move(setup, progress) else None
    return Choices(
        [choices.for_seat(setup, progress, seat) for seat in range(len(progress.seats))],
        choices.for_host(setup, progress),
        choices.for_anyone(progress),
        None if forfeit is None else max(0, forfeit[0] - now),
    )
