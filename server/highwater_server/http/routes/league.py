"""Submitting a bot, reading how it does, and challenging one."""

import attrs

from highwater_games.engine.seat import Seat
from highwater_protocol import league as shapes
from highwater_protocol.arena import GameQuery
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import check_line
from highwater_server import credentials
from highwater_server.http.admin_access import require_admin
from highwater_server.http.call import Call, needs_token
from highwater_server.http.routes.accounts import ACCOUNT
from highwater_server.http.routing import SEATS_ACCOUNT, Routes
from highwater_server.league.bots import Bot, read_file

routes = Routes("League", in_arena=True)

_AUTHOR = "the author's key, or the admin's"
_LISTED = 500


@routes.add("GET", "/v1/league")
async def get_league(call: Call, query: GameQuery) -> shapes.LeagueView:
    """List a game's league bots, and say whether any runner is there to play them"""
    league, arena, game = call.services.league, call.services.arena, query.game
    await arena.ladder.terms(game)
    best = sorted(league.bots.playing(game), key=lambda bot: -league.bots.rating(bot).proven)
    members = [
        shapes.Member(
            arena.accounts.stored[bot.account].view(game), bot.active, league.bots.is_settled(bot)
        )
        for bot in best[:_LISTED]
    ]
    waiting = sum(len(bot.waiting) for bot in league.bots.by_game[game].values())
    most = call.services.settings.limits.submission_bytes
    return shapes.LeagueView(
        game, members, league.runners.having(game), waiting, league.clock, most
    )


async def _admit_submission(call: Call) -> int:
    await call.identify()
    if (account := call.account) is None:
        raise needs_token(ACCOUNT)
    rates, limits = call.services.rates, call.services.settings.limits
    rates.submissions.check(account)
    rates.submissions_by_address.take(call.address)
    rates.submissions.charge(account)
    return limits.submission_bytes * 4 // 3 + 4096  # Base64, and the other fields


@routes.add(
    "POST",
    "/v1/league/versions",
    status=201,
    token=ACCOUNT,
    idempotent=True,
    admit=_admit_submission,
)
async def submit_version(call: Call, body: shapes.NewVersion) -> shapes.Version:
    """Submit a version of the account's bot

    It is tried in a game against house bots, and replaces the active version only if it works.
    """
    return await call.services.league.submit(call.signed_in().id, body, call.maker, call.once)


@routes.add("GET", "/v1/league/bots/{player}", token=_AUTHOR)
async def get_bot(call: Call, query: GameQuery) -> shapes.BotView:
    """Read a bot's versions, with their trials and ratings, and its results by opponent"""
    _require_author(call)
    league, accounts, bot = call.services.league, call.services.arena.accounts, _named(call, query)
    met = [
        shapes.Opponent(other, accounts.stored[other].name, *tally)
        for other, tally in bot.opponents.items()
    ]
    return shapes.BotView(
        player=accounts.stored[bot.account].view(bot.game),
        active=bot.active,
        settled=league.bots.is_settled(bot),
        versions=[each.shown for each in reversed(bot.versions)],
        opponents=sorted(met, key=lambda each: each.wins - each.losses),
        live_games=bot.live[::-1],
        runners=league.runners.having(bot.game),
    )


@routes.add("DELETE", "/v1/league/bots/{player}", token=_AUTHOR)
async def withdraw_bot(call: Call, query: GameQuery) -> None:
    """Take a bot off the ladder, until a later version works. It stays in its tournaments"""
    _require_author(call)
    async with call.services.arena.documents.writing():
        call.services.league.bots.save(attrs.evolve(_named(call, query), active=None))


@routes.add("GET", "/v1/league/bots/{player}/file", token=_AUTHOR)
async def get_bot_file(call: Call, query: shapes.VersionQuery) -> shapes.BotFile:
    """Read a version's file, as it was submitted"""
    _require_author(call)
    bot = _named(call, query)
    number = query.version or (bot.versions[-1].shown.number if bot.versions else 1)
    return await read_file(call.services.arena.documents, bot.game, bot.account, number)


@routes.add("GET", "/v1/league/bots/{player}/notes/{room}", token=_AUTHOR)
async def get_bot_notes(call: Call) -> shapes.Notes:
    """Read what a bot noted and printed in one game, and why it failed if it did"""
    _require_author(call)
    player, room = call.params["player"].upper(), call.params["room"].upper()
    if not (credentials.is_room_id(player) and credentials.is_room_id(room)):
        raise Refusal(Code.NOT_FOUND, "there is no such player or room: check the codes")
    return await call.services.league.bots.notes(player, room)


@routes.add(
    "POST",
    "/v1/league/bots/{player}/challenges",
    status=201,
    optional_token=SEATS_ACCOUNT,
    idempotent=True,
)
async def challenge_bot(call: Call, body: shapes.NewChallenge) -> shapes.Challenge:
    """Start an unrated game against a league bot

    It needs no account. 409 closed if no runner is connected; 429 if they are all busy.
    """
    check_line("name", body.name, call.services.settings.limits.name_length)
    call.services.rates.new_rooms.check(call.maker)
    token = credentials.new_token("seat")
    seat = Seat(body.name, False, credentials.digest(token), account=call.account)
    async with call.services.arena.documents.writing():
        if not (bot := _named(call, GameQuery(body.game))).plays:
            raise Refusal(Code.NOT_FOUND, "this account has no working bot in the league")
        return call.once(await call.services.league.seating.challenge(bot, seat, token, call.maker))


def _named(call: Call, query: GameQuery) -> Bot:
    if bot := call.services.league.bots.find(query.game, call.params["player"].upper()):
        return bot
    raise Refusal(Code.NOT_FOUND, "this account has submitted no bot for that game")


def _require_author(call: Call) -> None:
    if call.has_token and not call.info.is_key:
        require_admin(call)
    elif call.signed_in().id != call.params["player"].upper():
        raise needs_token("the key of this bot's author")
