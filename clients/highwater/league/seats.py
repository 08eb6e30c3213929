"""Playing a league bot's seat in a live room."""

import contextlib
from typing import Any

from highwater.client.league import LeagueClient
from highwater.league.notes import notes_of
from highwater.runner.faults import BotFailed, Fault
from highwater.runner.online import BotThread, play_online
from highwater.runner.players import Player, Prompt, Seating
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.league import Job, JobReport
from highwater_protocol.values import Map

_MARGIN_S = 1
_GONE = (Code.NO_SUCH_ROOM, Code.BAD_TOKEN)
"""The room was deleted, or the admin took the bot out of it."""


class _Early(Player):
    """It runs out of time just before the room's clock does, which would make the game void."""

    def __init__(self, player: Player) -> None:
        self.name, self._player = player.name, player

    def begin(self, seating: Seating) -> None:
        self._player.begin(seating)

    def move(self, prompt: Prompt, time_left: float) -> Any:
        player = self._player
        try:
            return player.move(prompt, time_left - min(_MARGIN_S, time_left / 3))
        finally:
            self.thought, self.startup_s = player.thought, player.startup_s

    def end(self, result: Map) -> None:
        self._player.end(result)

    def interrupt(self) -> None:
        self._player.interrupt()

    def close(self) -> None:
        self._player.close()


async def play_seat(
    client: LeagueClient, job: Job, player: Player, thread: BotThread
) -> tuple[JobReport, int | None]:
    """Also gives the seat, if it must be resigned. Report first, so that the loss counts."""
    assert job.room
    assert job.token
    thoughts: dict[int, Map] = {}
    fault: Fault | None = None
    seat = None
    try:
        me = await client.me(job.room, job.token)
        async with client.connect(job.room, job.token) as room:
            try:
                if room.state["status"] != "finished":
                    await play_online(_Early(player), thread, room, job.seed, thoughts)
            except BotFailed as failure:
                # After taking over, the time may have gone while it had no runner.
                if not (failure.fault.kind == "timeout" and me.last_id):
                    fault, seat = failure.fault, room.seat
    except Refusal as refusal:
        if refusal.code not in _GONE:
            raise
    return JobReport([notes_of(player.name, thoughts, fault)]), seat


async def resign(client: LeagueClient, job: Job, seat: int) -> None:
    with contextlib.suppress(Refusal):  # it is over already, or its clock will end it
        await client.leave(job.room or "", seat, job.token or "")
