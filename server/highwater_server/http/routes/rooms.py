"""Making, finding, reading, controlling and deleting rooms."""

import attrs

from highwater_games.engine import inputs
from highwater_games.engine.seat import Seat
from highwater_games.registry import find_game
from highwater_protocol import rest
from highwater_protocol.codec import unpack
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import spec
from highwater_protocol.values import check_line
from highwater_server import credentials
from highwater_server.clock import wait_for_news
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call
from highwater_server.http.paging import next_cursor, position_of
from highwater_server.http.qr import qr_picture
from highwater_server.http.routing import SEATS_ACCOUNT, Routes
from highwater_server.rooms import history
from highwater_server.rooms.daily import todays_challenge
from highwater_server.rooms.room import Room
from highwater_server.rooms.setup import prepare, prepare_daily
from highwater_server.settings import LONG_POLL_MS

routes = Routes("Rooms")

_VIEWER = "a seat's, for its view of a game with secrets"


@routes.add("POST", "/v1/rooms", status=201, optional_token=SEATS_ACCOUNT, idempotent=True)
async def create_room(call: Call, body: rest.NewRoom) -> rest.CreatedRoom:
    """Make a room"""
    call.services.rates.new_rooms.check(call.maker)
    host_token, token, seated = credentials.new_token("host"), None, []
    if body.name is not None:
        check_line("name", body.name, call.services.settings.limits.name_length)
        token = credentials.new_token("seat")
        seated.append(Seat(body.name, body.bot, credentials.digest(token), account=call.account))
    hub, host = call.services.hub, credentials.digest(host_token)
    if body.daily:
        today = todays_challenge(hub.store, hub.clock, body.game)
        setup, game = await hub.blocking_pool.run(call.address, prepare_daily, body, host, today)
    else:
        setup, game = await hub.blocking_pool.run(call.address, prepare, body, host)
    setup = attrs.evolve(setup, account=call.account, maker=call.maker)
    room = await call.services.hub.create(setup, game, seated)
    url, seat = call.url_of(room.id), 0 if seated else None
    reply = call.once(rest.CreatedRoom(room.id, url, host_token, list(game.warnings), seat, token))
    await room.outbox.saved()
    return reply


@routes.add("GET", "/v1/rooms")
async def list_rooms(call: Call, query: rest.LobbyQuery) -> rest.Lobby:
    """List the rooms in the lobby"""
    if query.game is not None:
        find_game(query.game)
    before = position_of(query.cursor)
    hub = call.services.hub
    rows = await hub.store.lobby(query, before)
    listings, cluster = [], call.services.cluster
    attended = hub.attended() | (cluster.attended() if cluster else set()) if query.attended else ()
    for _, packed in rows[: query.limit]:
        listing = unpack(packed)
        if query.attended and listing["status"] == "waiting" and listing["id"] not in attended:
            continue
        if room := hub.rooms.get(listing["id"]):
            listing["watchers"] = room.audience.watchers
        elif cluster is not None:
            listing["watchers"] = cluster.watchers(listing["id"])
        listings.append(rest.Listing(**listing))
    return rest.Lobby(listings, next_cursor(rows, query.limit))


@routes.add("GET", "/v1/rooms/{id}", optional_token=_VIEWER)
async def get_room(call: Call, query: rest.RoomQuery) -> rest.RoomView:
    """Read a room, or wait for it to change"""
    clock = call.services.hub.clock
    async with call.room() as room:
        if query.after is not None and room.engine.progress.seq <= query.after:
            await _wait_for_newer(call, room, query.after)
            room.catch_up(clock.now())
        setup, progress = room.setup, room.engine.progress
        return rest.RoomView(
            id=room.id,
            game=setup.game,
            seq=progress.seq,
            state=room.shared_state(call.viewer(setup, progress, query.seat)),
            options=setup.options,
            custom=setup.custom,
            clock=room.engine.clock_reading(clock.now()),
            timing=setup.timing,
            owned=setup.owned,
            parting=setup.owned or setup.timing == "real-time",
            url=call.url_of(room.id),
            locked=room.engine.password() is not None,
            seed=setup.seed if progress.status == "finished" and setup.day is None else None,
            day=setup.day,
            event=setup.event,
        )


async def _wait_for_newer(call: Call, room: Room, after: int) -> None:
    clock = call.services.hub.clock.uptime
    until = clock.now() + LONG_POLL_MS
    with call.services.rates.holding(call.address), room.audience.polling() as changed:
        room.schedule.update(call.services.hub.clock.now())
        while room.engine.progress.seq <= after and room.gone is None and clock.now() < until:
            await wait_for_news(clock, changed, until)


@routes.add("DELETE", "/v1/rooms/{id}", token="the host's")
async def delete_room(call: Call) -> None:
    """Delete a room, with its replay"""
    async with call.room() as room:
        if room.setup.event is not None:
            raise Refusal(
                Code.ARRANGED, "a rated or tournament game is kept, and cannot be deleted"
            )
        call.require_host(room)
        room.remove()


@routes.add(
    "POST", "/v1/rooms/{id}/control", token="the host's, or the player's in a real-time game"
)
async def control_room(call: Call, body: rest.Control) -> rest.Done:
    """Pause, resume, step or pace a game that runs by itself"""
    async with call.room() as room:
        if room.setup.timing != "real-time" or call.seat_if_any(room) is None:
            call.require_host(room)
        if body.do == "resume" and room.setup.timing == "simulation":  # it will stay in memory
            call.services.hub.make_space(room.setup)
        room.submit(inputs.Control(body.do, body.value))
        return rest.Done(room.engine.progress.seq)


@routes.add(
    "GET",
    "/v1/rooms/{id}/board",
    optional_token="the organiser's key, in a game with secrets",
    media="text/plain",
)
async def get_board(call: Call, query: rest.BoardQuery) -> Download:
    """Save the position as a board file

    In a game with secrets, only someone who may see all of them can.
    """
    async with call.room() as room:
        call.viewer(room.setup, room.engine.progress, "all")
        game = room.engine.game
        if query.at == "start":
            await room.outbox.saved()
            game = (await history.origin_of(call.services.hub.store, room.id)).thaw()
        if (text := game.save_file()) is None:
            raise Refusal(Code.NOT_FOUND, f"this {room.setup.game} room has no board file")
        return Download(text.encode(), f"{room.id}-{query.at}.txt")


@routes.add("GET", "/v1/rooms/{id}/log", optional_token=_VIEWER, media="text/plain")
async def get_log(call: Call, query: rest.ViewQuery) -> Download:
    """Read every move, change of score, event and ending, one a line"""
    past = await _history(call, query)
    return Download(past.log(), f"{past.origin.setup.id}.log")


@routes.add("GET", "/v1/rooms/{id}/replay", optional_token=_VIEWER, media="application/jsonl")
async def get_replay(call: Call, query: rest.ViewQuery) -> Download:
    """Download the replay

    JSON Lines: a header with the first state, then every diff. The header has the seed only
    once the room is finished.
    """
    past = await _history(call, query)
    return Download(past.replay(), f"{past.origin.setup.id}.jsonl")


async def _history(call: Call, query: rest.ViewQuery) -> history.History:
    hub = call.services.hub
    setup, progress = await hub.peek(call.params["id"])
    viewer = call.viewer(setup, progress, query.seat)
    origin = await history.origin_of(hub.store, setup.id)
    return history.History(hub.store, origin, progress.seq, progress.status == "finished", viewer)


@attrs.frozen
class _QrQuery:
    room: str = spec("The room's code", length=(1, 32))


@routes.add("GET", "/v1/qr.svg", media="image/svg+xml")
async def get_invite_code(call: Call, query: _QrQuery) -> Download:
    """Draw a room's invite link as a QR code"""
    async with call.services.hub.visit(query.room) as room:
        return qr_picture(call.url_of(room.id))
