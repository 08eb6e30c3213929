"""The admin's routes for rooms and backups."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from highwater_games.engine import inputs
from highwater_games.registry import find_game
from highwater_protocol import admin, rest
from highwater_protocol.codec import unpack
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.shapes import read_known
from highwater_protocol.values import check_line
from highwater_server import credentials
from highwater_server.arena.tournaments import is_kept
from highwater_server.http.admin_access import ADMIN, record, require_admin
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call
from highwater_server.http.paging import next_cursor, position_of
from highwater_server.http.routing import Routes
from highwater_server.rooms.attendance import dismiss_player
from highwater_server.store.interface import Damaged, RoomFilter, Store, StoreError
from highwater_server.store.scratch import scratch_folder

routes = Routes("Admin")

_CHUNK_BYTES = 256 * 1024
_SEARCH_BATCH = 200


@routes.add("GET", "/v1/admin/rooms", token=ADMIN)
async def admin_list_rooms(call: Call, query: admin.RoomsQuery) -> admin.Rooms:
    """List all rooms, the unlisted ones too"""
    require_admin(call)
    if query.game is not None:
        find_game(query.game)
    before = position_of(query.cursor)
    room_id = query.room and query.room.upper()
    if room_id and not credentials.is_room_id(room_id):
        return admin.Rooms([], None)
    wanted = RoomFilter(room_id, query.game, query.status, query.listed)
    store = call.services.hub.store
    if part := (query.player or "").strip().casefold():
        rows = await _rooms_seating(part, store, wanted, before, query.limit + 1)
    else:
        rows = await store.all_rooms(wanted, before, query.limit + 1)
    entries = [
        read_known(admin.RoomEntry, unpack(listing) | {"listed": listed})
        for _, listed, listing in rows[: query.limit]
    ]
    return admin.Rooms(entries, next_cursor(rows, query.limit))


async def _rooms_seating(
    part: str, store: Store, wanted: RoomFilter, before: int | None, limit: int
) -> list[tuple[int, bool, bytes]]:
    """Names are only in the packed listings, so this reads them a batch at a time."""
    found: list[tuple[int, bool, bytes]] = []
    while len(found) < limit and (rows := await store.all_rooms(wanted, before, _SEARCH_BATCH)):
        for row in rows:
            if any(seat and part in seat["name"].casefold() for seat in unpack(row[2])["seats"]):
                found.append(row)
        before = rows[-1][0]
        await asyncio.sleep(0)
    return found[:limit]


@routes.add("POST", "/v1/admin/rooms/{id}/close", token=ADMIN, idempotent=True)
async def admin_close_room(call: Call, body: admin.Closing) -> rest.Done:
    """End a room's game as `aborted`, and keep its replay

    A ladder game is then not rated, and a tournament's game counts as a draw. A simulation stops
    repeating, unless it is the server's channel. 409 not_playing if it is over already.
    """
    require_admin(call)
    text = "The server's admin closed this room."
    if body.reason is not None:
        check_line("reason", body.reason, len(body.reason))
        text = f"The server's admin closed this room: {body.reason.strip()}"
    async with call.room() as room:
        if room.engine.progress.status == "finished":
            raise Refusal(Code.NOT_PLAYING, "the game is over already")
        room.submit(inputs.Stop("aborted", text))
        reply = call.once(rest.Done(room.engine.progress.seq))
    record(call, "close_room", "closed a room", room=room.id, reason=body.reason)
    return reply


@routes.add("DELETE", "/v1/admin/rooms/{id}", token=ADMIN)
async def admin_delete_room(call: Call) -> None:
    """Delete a room, with its replay

    409 arranged for a ladder or tournament game, to which ratings and standings refer. A room
    that is too damaged to load is deleted whatever it was.
    """
    require_admin(call)
    hub, room_id = call.services.hub, call.params["id"].upper()
    try:
        event = (await hub.find(room_id)).setup.event
    except Damaged:
        await hub.erase(room_id)
    else:
        if event is not None and await is_kept(call.services.arena.documents, event):
            message = "a rated or tournament game is kept: it can be closed, but not deleted"
            raise Refusal(Code.ARRANGED, message)
        async with call.room() as room:
            room.remove()
    record(call, "delete_room", "deleted a room", room=room_id)


@routes.add("POST", "/v1/admin/rooms/{id}/seats/{n}/remove", token=ADMIN, idempotent=True)
async def admin_remove_player(call: Call, body: admin.Removal) -> rest.Done:
    """Remove a player. The seat's token stops working, and its socket is closed

    Before play, or for a guest, the seat becomes free. During play the player loses, with the
    reason `removed`. A room's owner cannot be removed: close the room instead.
    """
    require_admin(call)
    seat = call.seat_in_path()
    async with call.room() as room:
        name = room.engine.seat(seat).name
        if body.name not in (None, name):
            raise Refusal(Code.STALE, f"somebody else has seat {seat} now")
        room.submit(inputs.Eject(seat, credentials.digest(credentials.new_token("seat"))))
        why = Refusal(Code.BAD_TOKEN, "the server's admin has removed you from this room")
        dismiss_player(room, seat, Close.BAD_TOKEN, why)
        reply = call.once(rest.Done(room.engine.progress.seq))
    record(call, "remove_player", "removed a player", room=room.id, seat=seat, player=name)
    return reply


@routes.add("GET", "/v1/admin/backup", token=ADMIN, media="application/vnd.sqlite3")
async def admin_back_up(call: Call) -> Download:
    """Download all that the server keeps, as of one moment

    Games go on meanwhile. The reply begins once the copy is made. It is a SQLite data file,
    whichever database the server uses.
    """
    require_admin(call)
    chunks = _backup(call.services.hub.store)
    try:
        await anext(chunks)
    except (OSError, StoreError) as error:
        record(call, "backup_failed", "could not make a backup", cause=error)
        # Not 503: a client would try again at once, and the disk would be no emptier.
        raise Refusal(Code.INTERNAL, f"the backup could not be made: {error}") from None
    record(call, "backup", "made a backup")
    return Download(chunks, "highwater-backup.sqlite3")


async def _backup(store: Store) -> AsyncIterator[bytes]:
    """An empty chunk says that the copy is made, while a failure can still be the reply."""
    with scratch_folder() as folder:
        path = folder / "backup.sqlite3"
        with contextlib.suppress(StoreError):  # a full or damaged disk is the more worth copying
            await store.shrink()
        await store.back_up(path)
        with await asyncio.to_thread(path.open, "rb") as file:
            yield b""
            while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                yield chunk
        await asyncio.to_thread(path.unlink)  # for a large file, that takes a while
