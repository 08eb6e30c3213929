"""Accounts, their keys and seats, and the ladder."""

import contextlib
import functools
import hmac

import attrs

from highwater_games.registry import find_game, game_names
from highwater_games.tournaments.lineup import why_not_competitive
from highwater_protocol import arena as shapes
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.values import check_line
from highwater_server import credentials
from highwater_server.http.call import Call
from highwater_server.http.routing import Routes
from highwater_server.settings import Settings

routes = Routes("Accounts", in_arena=True)

ACCOUNT = "an account's key"
_MOST_SEATS = 1000


@routes.add("POST", "/v1/accounts", status=201, idempotent=True)
async def register(call: Call, body: shapes.NewAccount) -> shapes.Credentials:
    """Make an account

    The features in GET /v1/server include `registration` if anyone may, or else `class_code` if
    that is needed. 409 name_taken or closed; 403 bad_password for a wrong class code.
    """
    services = call.services
    check_line("name", body.name, services.settings.limits.name_length)
    _check_admission(call, services.settings, body.code)
    services.rates.new_accounts.take(call.address)
    async with services.arena.documents.writing():
        return call.once(services.arena.accounts.register(body.name, bot=body.bot))


def _check_admission(call: Call, settings: Settings, code: str | None) -> None:
    if not settings.registration:
        raise Refusal(Code.CLOSED, "this server makes no new accounts; guests can still play")
    if settings.class_code is None:
        return
    if code is None:
        message = "this server needs its class code to make an account"
        raise Refusal(Code.BAD_PASSWORD, message, field="code")
    call.services.rates.code_guesses.check(call.address)
    if not hmac.compare_digest(
        *(credentials.digest(c.strip()) for c in (code, settings.class_code))
    ):
        call.services.rates.code_guesses.charge(call.address)
        raise Refusal(Code.BAD_PASSWORD, "that is not this server's class code", field="code")


@routes.add("GET", "/v1/me", token=ACCOUNT)
async def get_my_account(call: Call, query: shapes.GameQuery) -> shapes.Player:
    """Find a key's account, with its rating in one game"""
    arena = call.services.arena
    await arena.count_ended(call.signed_in().id)
    if query.game not in (DEFAULT_GAME, *call.signed_in().records()):
        await arena.ladder.terms(query.game)
    return call.signed_in().view(query.game)


@routes.add("POST", "/v1/me/key", token=ACCOUNT, idempotent=True)
async def replace_key(call: Call) -> shapes.Credentials:
    """Replace the account's key. The old one stops working, on open sockets too"""
    arena = call.services.arena
    async with arena.documents.writing():
        reply = call.once(arena.accounts.give_key(call.signed_in()))
    arena.reconnect(reply.player.id)
    return reply


@routes.add("DELETE", "/v1/me/key", token=ACCOUNT)
async def revoke_key(call: Call) -> None:
    """Revoke the account's key for good. Its name, rating and games remain"""
    arena = call.services.arena
    async with arena.documents.writing():
        arena.accounts.revoke_key(account := call.signed_in())
    arena.reconnect(account.id)


@routes.add("GET", "/v1/me/seats", token=ACCOUNT)
async def list_my_seats(call: Call) -> shapes.HeldSeats:
    """List the account's seats in unfinished rooms

    A seat is the account's if it was taken with the key, or if the server arranged the game.
    """
    hub, account, held = call.services.hub, call.signed_in().id, []
    await call.services.arena.count_ended(account)  # which makes any return game
    for room_id in await hub.store.rooms_of(account, _MOST_SEATS):
        held += await _seats_in(call, room_id, account)
    return shapes.HeldSeats(held)


async def _seats_in(call: Call, room_id: str, account: str) -> list[shapes.HeldSeat]:
    try:
        setup, progress = await call.services.hub.peek(room_id)
    except Refusal as refusal:
        if refusal.code != Code.NO_SUCH_ROOM:
            raise
        return []
    return [
        shapes.HeldSeat(room_id, setup.game, progress.status, n, seat.last_id, setup.event)
        for n, seat in enumerate(progress.seats)
        if seat and seat.account == account and progress.status != "finished"
    ]


@routes.add("GET", "/v1/ladder")
async def get_leaderboard(call: Call, query: shapes.LadderQuery) -> shapes.Leaderboard:
    """Read a game's leaderboard

    400 for a game that cannot be played competitively.
    """
    await count_ended(call, shapes.LADDER)
    board = await call.services.arena.ladder.leaderboard(query)
    return attrs.evolve(board, games=[name for name in game_names() if _has_ladder(name)])


@functools.cache
def _has_ladder(game: str) -> bool:
    try:
        kind = find_game(game)
        return why_not_competitive(kind.traits(kind.options_type())) is None
    except Exception:  # a broken package, which listing the games reports
        return False


async def count_ended(call: Call, event: str) -> None:
    """For the routes that anyone may read, with any key or none."""
    account = None
    with contextlib.suppress(Refusal):
        account = call.account
    await call.services.arena.count_ended(account, event=event)


@routes.add("POST", "/v1/ladder/next", token=ACCOUNT)
async def seek_rated_game(call: Call, query: shapes.GameQuery) -> shapes.NextGame:
    """Wait up to 25 s for a rated game

    The account is in the queue for as long as this request is open. If it has a game on this
    ladder already, that is the answer, so the request is safe to repeat.
    """
    arena, account = call.services.arena, call.signed_in().id
    await arena.ladder.terms(game := query.game)
    with (
        call.services.rates.holding(call.address),
        arena.ladder.queueing(account, game, call.is_open),
    ):
        arena.work_soon()
        return await arena.games.next_game(account, shapes.LADDER, game, lambda: False)


@routes.add("GET", "/v1/players/{player}")
async def get_player(call: Call, query: shapes.ProfileQuery) -> shapes.Profile:
    """Read a player's rating and rated games, on one game's ladder"""
    arena, player = call.services.arena, call.params["player"].upper()
    await arena.count_ended(player)
    if (account := arena.accounts.stored.get(player)) is None:
        raise Refusal(Code.NOT_FOUND, "there is no such player: use the id, not the name")
    return await arena.ladder.profile(account, query)
