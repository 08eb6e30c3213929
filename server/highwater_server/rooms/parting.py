"""Sending a game's `leaving_action` for a player whose connection is gone.

The request is stored with the room, since a server that stops loses every connection too.
"""

import contextlib
import logging

from highwater_games import Game, SeatView
from highwater_games.engine import inputs
from highwater_protocol.errors import Refusal
from highwater_server.rooms.room import Room

_log = logging.getLogger(__name__)


def set_parting(room: Room, seat: int, *, wanted: bool) -> None:
    """Call when a socket takes a seat, with what its hello asked for."""
    progress = room.engine.progress
    wanted = wanted and progress.status != "finished" and _has_leaving_action(room.engine.game)
    if wanted != (seat in progress.parting):
        progress.parting = sorted({*progress.parting} ^ {seat})
        room.save()


def _has_leaving_action(game: object) -> bool:
    return any("leaving_action" in vars(kind) for kind in type(game).mro() if kind is not Game)


def probe_parting(room: Room) -> None:
    """Call as time changes a room. While leaving would do harm, silence must be noticed at once."""
    for seat in room.engine.progress.parting:
        peer = room.audience.players.get(seat)
        if peer is not None and _leaving_action(room, seat) is not None:
            peer.probe()


def part(room: Room, seat: int, at: int) -> None:
    """The seat's socket is gone. It is no fault if the game has moved on, and refuses."""
    engine = room.engine
    if seat not in engine.progress.parting:
        return
    with contextlib.suppress(Refusal):
        set_parting(room, seat, wanted=False)
        if (action := _leaving_action(room, seat)) is not None:
            room.submit(inputs.Act(seat, None, action), at)


def _leaving_action(room: Room, seat: int) -> object:
    engine, state = room.engine, room.state(seat)
    if engine.progress.status != "playing" or engine.progress.seats[seat : seat + 1] in (
        [],
        [None],
    ):
        return None
    private = state.get("private", {})
    try:
        return engine.game.leaving_action(
            SeatView(seat, state["game"], engine.setup.options, private, engine.waiting())
        )
    except Exception:
        _log.exception("the game's leaving_action failed", extra={"room": room.id})
        return None
