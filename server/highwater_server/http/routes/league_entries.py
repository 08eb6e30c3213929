"""Submitted bots in a hosted tournament: entering, the deadline, and the final submissions."""

from highwater_protocol import league as shapes
from highwater_protocol.errors import Code, Refusal
from highwater_server import credentials
from highwater_server.arena.tournaments import HostedTournament
from highwater_server.http.admin_access import require_admin
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call, needs_token
from highwater_server.http.routes.accounts import ACCOUNT
from highwater_server.http.routing import Routes
from highwater_server.league import entries, hand_in

routes = Routes("League", in_arena=True)
on_any_node = Routes("League")

_PATH = "/v1/tournaments/{tournament}"


@routes.add("GET", f"{_PATH}/bots")
async def list_entered_bots(call: Call) -> shapes.Entries:
    """List the submitted bots that are entered, each with the version that plays"""
    league, accounts, hosted = call.services.league, call.services.arena.accounts, _named(call)
    listed = league.entries.of(hosted.id)
    rows = [shapes.Entry(a, accounts.stored[a].name, n) for a, n in listed.versions.items()]
    runners = league.runners.having(hosted.asked.game)
    return shapes.Entries(listed.deadline, league.entries.is_frozen(hosted), rows, runners)


@routes.add("POST", f"{_PATH}/bots", token=ACCOUNT)
async def enter_bot(call: Call) -> shapes.Entries:
    """Sign up, with the account's submitted bot to play

    Its latest working version from before the deadline plays, and the organiser can then download
    that version. Doing so again changes nothing. 409 closed or room_full.
    """
    league = call.services.league
    async with call.services.arena.documents.writing():
        hosted = _named(call)
        if (bot := league.bots.find(hosted.asked.game, call.signed_in().id)) is None:
            raise Refusal(Code.NOT_FOUND, f"submit a bot for {hosted.asked.game} first")
        league.entries.enter(hosted, bot)
    return await list_entered_bots(call)


@routes.add("POST", f"{_PATH}/deadline", token="the organiser's key")
async def set_deadline(call: Call, body: shapes.Deadline) -> shapes.Entries:
    """Set, move or remove the time at which the entered bots are frozen, if not by the start"""
    async with call.services.arena.documents.writing():
        if (hosted := _named(call)).organiser != call.signed_in().id:
            raise needs_token("the key of this tournament's organiser")
        call.services.league.entries.set_deadline(hosted, body.at)
    return await list_entered_bots(call)


@on_any_node.add(
    "GET", f"{_PATH}/bots.zip", token="the organiser's key, or the admin's", media="application/zip"
)
async def download_entered_bots(call: Call) -> Download:
    """Download every final submission. 409 not_finished until they are frozen"""
    documents, code = call.services.arena.documents, call.params["tournament"].upper()
    is_code = credentials.is_room_id(code)
    found = is_code and await documents.page(HostedTournament, f"tournament/{code}", None, 1)
    if not found:
        raise Refusal(Code.NOT_FOUND, "there is no such tournament: check the code")
    if call.has_token and not call.info.is_key:
        require_admin(call)
    elif call.account != found[""].organiser:
        raise needs_token("the key of this tournament's organiser")
    page = await documents.page(entries.EntryList, entries.PREFIX + code, None, 1)
    listed = page.get("", entries.EntryList())
    if not call.services.league.entries.is_frozen(found[""], listed):
        raise Refusal(Code.NOT_FINISHED, "submissions are final after the deadline, or the start")
    return Download(hand_in.zipped(documents, found[""], listed), f"{code}-bots.zip")


def _named(call: Call) -> HostedTournament:
    return call.services.arena.tournaments.find(call.params["tournament"])
