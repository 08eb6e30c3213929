"""Taking, using, moving and leaving seats."""

import asyncio
import math

import segno

from highwater_games.botkit.house import house_bot
from highwater_games.engine import inputs
from highwater_games.engine.choices import is_rematch_agreed
from highwater_protocol import rest
from highwater_protocol.errors import Close, Code, Refusal, bad_request
from highwater_protocol.values import check_line
from highwater_server import credentials
from highwater_server.clock import wait_for_news
from highwater_server.http.call import Call, needs_token
from highwater_server.http.routing import SEATS_ACCOUNT, Routes
from highwater_server.rooms.attendance import dismiss_player, pause_for_absence
from highwater_server.rooms.room import Room

routes = Routes("Seats")

_TRANSFER_S = 600


@routes.add(
    "POST",
    "/v1/rooms/{id}/seats",
    status=201,
    optional_token=f"the host's, or {SEATS_ACCOUNT}",
    idempotent=True,
)
async def take_seat(call: Call, body: rest.NewSeat) -> rest.TakenSeat:
    """Take the first free seat

    With the host's token, `house_bot` seats one of the server's own bots instead.
    """
    if (body.name is None) == (body.house_bot is None):
        raise bad_request("name is required, or else house_bot, but not both")
    async with call.room() as room:
        if body.house_bot is not None:
            call.require_host(room)
            if room.setup.timing != "turns":
                raise bad_request("house_bot must be left out: this room is not played in turns")
            house_bot(body.house_bot, room.setup.game)
        else:
            check_line("name", body.name or "", call.services.settings.limits.name_length)
        if not call.is_host(room):
            await _check_password(call, room, body.password)
        seat, token = room.engine.free_seat(), credentials.new_token("seat")
        name, is_bot = body.name or body.house_bot or "", body.bot or body.name is None
        account = None if body.house_bot else call.account
        room.submit(inputs.Sit(name, is_bot, credentials.digest(token), body.house_bot, account))
        return call.once(rest.TakenSeat(seat, token))


async def _check_password(call: Call, room: Room, password: str | None) -> None:
    if (stored := room.engine.password()) is None:
        return
    if not stored:
        raise Refusal(Code.BAD_PASSWORD, "this room takes no guests now: ask for an invitation")
    if password is None:
        raise Refusal(Code.BAD_PASSWORD, "this room needs a password to sit", field="password")
    guesses, guesser = call.services.rates.guesses, (call.address, room.id)
    guesses.take(guesser)  # before the slow check, so that guesses sent together count too
    matches = await call.services.hub.blocking_pool.run(
        call.address, credentials.password_matches, password, stored
    )
    if not matches or stored != room.engine.password():
        raise Refusal(Code.BAD_PASSWORD, "that is not this room's password", field="password")


@routes.add("POST", "/v1/rooms/{id}/invitation", token="the owner's")
async def invite_guest(call: Call, body: rest.Invitation) -> rest.Done:
    """Replace the password, and free a seat for a guest if the game has room for one"""
    async with call.room() as room:
        _require_owner(call, room)
        call.services.rates.guesses.take((call.address, room.id))  # it costs as much as a guess
        hashed = await call.services.hub.blocking_pool.run(
            call.address, credentials.hash_password, body.password
        )
        room.submit(inputs.Invite(hashed))
        return rest.Done(room.engine.progress.seq)


@routes.add("DELETE", "/v1/rooms/{id}/invitation", token="the owner's")
async def withdraw_invitation(call: Call) -> None:
    """Let nobody else sit until the next invitation. Guests who are seated stay"""
    async with call.room() as room:
        _require_owner(call, room)
        room.submit(inputs.Invite(None))


def _require_owner(call: Call, room: Room) -> None:
    if not (call.is_host(room) or (room.setup.owned and call.seat_if_any(room) == 0)):
        raise needs_token("the token of this room's owner")


@routes.add("GET", "/v1/rooms/{id}/me", token="a seat's")
async def get_my_seat(call: Call) -> rest.Me:
    """Find a token's seat, and the id of its last action"""
    async with call.room() as room:
        seat = call.seat(room)
        return rest.Me(seat, room.engine.seat(seat).last_id)


@routes.add("POST", "/v1/rooms/{id}/actions", token="a seat's")
async def act(call: Call, body: rest.NewAction) -> rest.Applied:
    """Make a move

    Refusals are checked in this order: id_conflict, stale, not_playing, not_your_turn,
    illegal_action. A refused action does not use up its id.
    """
    async with call.room() as room:
        if room.setup.timing != "turns":
            await _slow_down(call, (room.id, call.seat(room)))
        earlier_seq = room.act(call.seat(room), body.action, body.id, body.if_seq)
        return rest.Applied(earlier_seq or room.engine.progress.seq, earlier_seq is not None)


async def _slow_down(call: Call, seat: tuple[str, int]) -> None:
    """Past its allowance, a seat's actions wait in line. Nothing is refused for that."""
    allowance, clock = call.services.rates.unprompted, call.services.hub.clock.uptime
    wait_ms = allowance.wait_ms(seat)
    allowance.charge(seat)
    if wait_ms:
        await wait_for_news(clock, asyncio.Event(), clock.now() + math.ceil(wait_ms))


@routes.add(
    "DELETE",
    "/v1/rooms/{id}/seats/{n}",
    token="that seat's; the host's before play; the host's or seat 0's for a guest",
)
async def leave_seat(call: Call) -> None:
    """Free a seat before play, resign it during play, or evict a guest"""
    seat = call.seat_in_path()
    async with call.room() as room:
        engine, caller = room.engine, call.seat_if_any(room)
        is_guest = seat >= room.setup.needed_seats
        host_may = call.is_host(room) and (is_guest or engine.progress.status == "waiting")
        if not (caller == seat or host_may or (is_guest and caller == 0)):
            raise needs_token("that seat's token, or before play the host's")
        room.submit(inputs.Leave(seat))
        if engine.progress.seats[seat] is None:
            _revoke(room, seat, "you no longer have a seat in this room")


@routes.add("POST", "/v1/rooms/{id}/rematch", token="a seat's, or with no seats the host's")
async def ask_for_rematch(call: Call, body: rest.NewRematch) -> rest.Rematch:
    """Ask for a rematch

    Once every seat has asked, `next` names a room with the same settings, the sides swapped and
    a fresh seed, in which the same tokens work. The host of a simulation starts another run in
    this way. Asking without `same_seed` agrees to whichever kind is on offer.
    """
    async with call.room() as room:
        progress = room.engine.progress
        if not progress.seats:
            call.require_host(room)
            if progress.status != "finished":
                raise Refusal(Code.NOT_FINISHED, "another run can begin once this one is over")
        else:
            seat, is_open = call.seat(room), not is_rematch_agreed(room.setup, progress)
            if body.same_seed and not progress.same_seed and is_open:
                room.submit(inputs.AskSameSeed(seat))
            elif not room.engine.seat(seat).wants_rematch:
                room.submit(inputs.AskRematch(seat))
        if progress.next is None and is_rematch_agreed(room.setup, progress):
            same_seed = progress.same_seed if progress.seats else body.same_seed
            await asyncio.shield(call.services.hub.start_sequel(room, same_seed=same_seed))
        return rest.Rematch(progress.seq, progress.next)


@routes.add("DELETE", "/v1/rooms/{id}/rematch", token="a seat's")
async def drop_rematch(call: Call) -> None:
    """Withdraw or decline a rematch. Anyone may then ask again"""
    async with call.room() as room:
        seat = call.seat(room)
        if any(each and each.wants_rematch for each in room.engine.progress.seats):
            room.submit(inputs.DropRematch(seat))


@routes.add("POST", "/v1/rooms/{id}/abort", token="a player's")
async def abort_game(call: Call) -> rest.Done:
    """End a game with no winner, before every player has moved

    409 illegal_action after that, and in a rated or tournament game.
    """
    async with call.room() as room:
        if (seat := call.seat(room)) >= room.setup.needed_seats:
            raise needs_token("the token of a player, not a guest")
        room.submit(inputs.Abort(seat))
        return rest.Done(room.engine.progress.seq)


@routes.add("POST", "/v1/rooms/{id}/transfer", status=201, token="a seat's", idempotent=True)
async def offer_seat(call: Call) -> rest.Transfer:
    """Get a code that moves this seat to another device

    It works once, for ten minutes, and replaces any earlier code.
    """
    async with call.room() as room:
        code = credentials.new_transfer_code(room.id)
        ends_at = call.services.hub.clock.now() + _TRANSFER_S * 1000
        offer = credentials.tied(credentials.digest(code), _key_to_tie(call, room))
        room.submit(inputs.OfferSeat(call.seat(room), offer, ends_at))
        url = f"{call.url_of(room.id)}#move={code}"  # browsers send no fragment, so no log has it
        qr = ["".join(map(str, row)) for row in segno.make_qr(url, mask=0).matrix]
        return call.once(rest.Transfer(code, url, _TRANSFER_S, qr))


@routes.add("POST", "/v1/rooms/{id}/claim", idempotent=True)
async def claim_seat(call: Call, body: rest.Claim) -> rest.TakenSeat:
    """Take over a seat with its transfer code. Its old token stops working"""
    async with call.room() as room:
        call.services.rates.guesses.take((call.address, room.id))
        code, now = credentials.digest(body.code.strip().upper()), call.services.hub.clock.now()
        for number, seat in enumerate(room.engine.progress.seats):
            if seat and (offer := seat.transfer) and offer.startswith(code):
                await call.services.arena.accounts.require_standing(offer)
                if seat.transfer == offer and now < seat.transfer_ends_at:
                    why = "this seat has moved to another device"
                    return _replace_token(call, room, number, credentials.key_behind(offer), why)
        raise Refusal(Code.BAD_TOKEN, "that code is wrong, used or too old; ask for a new one")


@routes.add("POST", "/v1/rooms/{id}/token", token="a seat's", idempotent=True)
async def replace_token(call: Call) -> rest.TakenSeat:
    """Replace a seat's token, if it has leaked. The old one stops working"""
    async with call.room() as room:
        why = "this seat's token has been replaced"
        return _replace_token(call, room, call.seat(room), _key_to_tie(call, room), why)


def _key_to_tie(call: Call, room: Room) -> str | None:
    """An arranged game's seat is the account's alone, so no way into it may outlive the key."""
    return None if room.setup.event is None else call.key


def _replace_token(call: Call, room: Room, seat: int, key: str | None, why: str) -> rest.TakenSeat:
    token = credentials.tied(credentials.new_token("seat"), key)
    room.submit(inputs.ReplaceToken(seat, credentials.digest(token)))
    _revoke(room, seat, why)
    return call.once(rest.TakenSeat(seat, token))


def _revoke(room: Room, seat: int, why: str) -> None:
    if seat in room.audience.players:
        dismiss_player(room, seat, Close.BAD_TOKEN, Refusal(Code.BAD_TOKEN, why))
        pause_for_absence(room)
