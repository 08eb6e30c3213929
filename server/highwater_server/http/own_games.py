"""A room as its own player's feed describes it."""

import attrs

from highwater_games.engine import choices
from highwater_games.engine.machine import Engine
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.feed import Call, OwnGame
from highwater_server.rooms.hub import Hub
from highwater_server.store.interface import Damaged


async def look_at(hub: Hub, room_id: str, token: str | None, account: str | None) -> OwnGame | None:
    """None alike for a room that is gone and one that is not the caller's, so it aids no guess."""
    if (room := hub.rooms.get(room_id)) is not None:
        seen = _describe(room.engine, token, account)
        await room.outbox.saved()
        return seen
    try:
        return _describe(await hub.read_stored(room_id), token, account)
    except Damaged:
        return None
    except Refusal as refusal:
        if refusal.code != Code.NO_SUCH_ROOM:
            raise
        return None


def after_move(game: OwnGame, waiting: list[int]) -> OwnGame:
    """Once every player has moved, a move changes only whose turn it is."""
    is_called = game.seat in waiting and _has_opponents(game)
    return attrs.evolve(game, call="move" if is_called else None)


def _describe(engine: Engine, token: str | None, account: str | None) -> OwnGame | None:
    setup, progress = engine.setup, engine.progress
    seat = progress.seat_of(token, account)
    if seat is None and not engine.is_hosted_by(token, account):
        return None
    game = OwnGame(
        room=setup.id,
        game=setup.game,
        status=progress.status,
        seats=[each and each.view() for each in progress.seats],
        seat=seat,
        result=progress.result,
        next=progress.next,
        event=setup.event,
        owned=setup.owned,
        made_at=setup.made_at,
    )
    if seat is None or not _has_opponents(game):
        return game
    return attrs.evolve(game, call=_call_for(engine, seat))


def _has_opponents(game: OwnGame) -> bool:
    return len(game.seats) > 1 and not game.owned


def _call_for(engine: Engine, seat: int) -> Call | None:
    setup, progress, player = engine.setup, engine.progress, engine.seat(seat)
    if progress.status != "playing":
        return "rematch" if "accept_rematch" in choices.for_seat(setup, progress, seat) else None
    if not player.last_seq and seat in choices.yet_to_move(setup, progress):
        return "begin"
    return "move" if seat in engine.waiting() else None
