"""Making a finished room of a game that a runner reports, by playing it through the rules."""

from collections.abc import Sequence

import attrs

from highwater_games.engine import inputs
from highwater_games.engine.diffs import Differ
from highwater_games.engine.machine import Engine
from highwater_games.engine.seat import Seat
from highwater_games.registry import find_game
from highwater_protocol.arena import LADDER
from highwater_protocol.codec import pack
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.league import Job, Step
from highwater_protocol.rest import NewRoom
from highwater_server import credentials
from highwater_server.rooms import saving
from highwater_server.rooms.saving import PlayedRoom
from highwater_server.rooms.setup import prepare

_CUT_SHORT = inputs.Stop("move_limit", "The trial had shown enough, and was stopped.")
_ENDINGS = {"timeout": "ran out of time", "forfeit": "failed"}
"""A room is public, so it does not say how a bot failed."""


def replay(job: Job, steps: Sequence[Step], room_id: str, now: int) -> PlayedRoom:
    """Refuses a game that breaks the rules, or is not over. Call it off the loop."""
    options = find_game(job.game).options_for_bots()
    nobody = credentials.digest(credentials.new_token("seat"))
    setup, game = prepare(NewRoom(job.game, options, job.seed, clock=None, listed=False), nobody)
    setup = attrs.evolve(setup, id=room_id, custom=False, event=LADDER)
    engine = Engine.new(setup, game, [Seat(bot.name, True, nobody) for bot in job.bots], now)
    origin, differ, entries = saving.origin_of(engine), Differ(engine), []

    def apply(change: inputs.Input) -> None:
        entries.append(pack((now, inputs.dump_input(change), pack(differ.apply(change, now)))))

    for number, step in enumerate(steps, 1):
        try:
            apply(_input_of(step, engine))
        except Refusal as refusal:
            message = f"step {number} breaks this server's rules of {job.game}: {refusal.message}"
            raise bad_request(message) from None
    if engine.progress.result is None:
        if job.kind != "trial":
            raise bad_request(f"by this server's rules of {job.game}, the game is not over")
        apply(_CUT_SHORT)
    return PlayedRoom(engine, origin, entries)


def _input_of(step: Step, engine: Engine) -> inputs.Input:
    names = " and ".join(engine.seat(seat).name for seat in step.seats)
    if step.forfeit is None:
        return inputs.Act(step.seats[0], None, step.action)
    return inputs.Forfeit(step.seats, step.forfeit, f"{names} {_ENDINGS[step.forfeit]}.")
