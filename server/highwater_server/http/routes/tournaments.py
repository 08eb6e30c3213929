"""Making, entering, starting and following hosted tournaments."""

import attrs

from highwater_protocol import arena as shapes
from highwater_protocol.values import check_line
from highwater_server.arena import scoreboard
from highwater_server.arena.arranged import try_out
from highwater_server.arena.tournaments import HostedTournament, settings_of
from highwater_server.http.admin_access import ADMIN, record, require_admin
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call, needs_token
from highwater_server.http.qr import qr_picture
from highwater_server.http.routes.accounts import ACCOUNT, count_ended
from highwater_server.http.routing import Routes

routes = Routes("Tournaments", in_arena=True)

_ORGANISER = "the organiser's key"
_LISTED = 50
_OWN_LISTED = 20
_NAME_LENGTH = 80


@routes.add("POST", "/v1/tournaments", status=201, token=ACCOUNT, idempotent=True)
async def create_tournament(call: Call, body: shapes.NewTournament) -> shapes.Tournament:
    """Make a tournament, and open its sign-up"""
    arena, organiser = call.services.arena, call.signed_in().id
    check_line("name", body.name, _NAME_LENGTH)
    call.services.rates.new_tournaments.check(call.address)
    # One game is set up now, so that bad options are refused here and not in the first round.
    pool = call.services.hub.blocking_pool
    settings, lineup = await pool.run(call.address, try_out, settings_of(body))
    asked = attrs.evolve(body, clock=settings.clock)
    call.services.rates.new_tournaments.take(call.address)
    async with arena.documents.writing():
        made = arena.tournaments.create(asked, lineup, organiser, call.maker)
        return call.once(_summary(call, made))


@routes.add("GET", "/v1/tournaments")
async def list_tournaments(call: Call) -> shapes.Tournaments:
    """List the tournaments"""
    everything = call.services.arena.tournaments.stored.values()
    ordered = sorted(everything, key=lambda each: (each.status == "finished", -each.made_at))
    return shapes.Tournaments([_summary(call, hosted) for hosted in ordered[:_LISTED]])


@routes.add("GET", "/v1/me/tournaments", token=ACCOUNT)
async def list_my_tournaments(call: Call) -> shapes.Entries:
    """List the tournaments that the account has signed up for, and how far it has come"""
    tournaments, account = call.services.arena.tournaments, call.signed_in().id
    entered = [each for each in tournaments.stored.values() if account in each.entrants]
    entries = []
    for hosted in sorted(entered, key=lambda each: -each.made_at)[:_OWN_LISTED]:
        can_exit = hosted.status == "playing" and hosted.asked.format == "knockout"
        is_out = can_exit and (await tournaments.state(hosted)).tournament.is_out(account)
        entries.append(
            shapes.Entry(hosted.id, hosted.asked.name, "out" if is_out else hosted.status)
        )
    return shapes.Entries(entries)


@routes.add("GET", "/v1/tournaments/{tournament}")
async def get_tournament(call: Call, query: shapes.TournamentQuery) -> shapes.TournamentView:
    """Read a tournament's standings, matches and rules"""
    await count_ended(call, _named(call).id)
    arena, hosted = call.services.arena, _named(call)
    summary, rules = _summary(call, hosted), scoreboard.rules(hosted)
    if hosted.status == "waiting":
        accounts = (arena.accounts.stored[entrant] for entrant in hosted.entrants)
        entries = [scoreboard.entry(place, each) for place, each in enumerate(accounts, 1)]
        return shapes.TournamentView(summary, entries, [], rules)
    state = await arena.tournaments.state(hosted)
    standings = scoreboard.standings(state, arena.accounts)
    matches = scoreboard.matches(state, query.round)
    if hosted.status != "finished":
        return shapes.TournamentView(summary, standings, matches, rules)
    winner, tie_break = state.tournament.winner(), state.tournament.tie_break()
    return shapes.TournamentView(summary, standings, matches, rules, winner, tie_break)


@routes.add("GET", "/v1/tournaments/{tournament}/qr.svg", media="image/svg+xml")
async def get_sign_up_code(call: Call) -> Download:
    """Draw a tournament's link as a QR code"""
    return qr_picture(_summary(call, _named(call)).url)


@routes.add("DELETE", "/v1/tournaments/{tournament}", token=_ORGANISER)
async def delete_tournament(call: Call) -> None:
    """Delete a tournament. Games under way are played out, and count for nothing

    Its rooms are removed later, like other finished rooms.
    """
    async with call.services.arena.documents.writing():
        call.services.arena.tournaments.delete(_organised(call))


@routes.add("DELETE", "/v1/admin/tournaments/{tournament}", token=ADMIN, group="Admin")
async def admin_delete_tournament(call: Call) -> None:
    """Delete anybody's tournament, as its organiser could"""
    require_admin(call)
    async with call.services.arena.documents.writing():
        call.services.arena.tournaments.delete(hosted := _named(call))
    record(call, "delete_tournament", "deleted a tournament", tournament=hosted.id)


@routes.add("POST", "/v1/tournaments/{tournament}/entries", token=ACCOUNT)
async def enter_tournament(call: Call) -> shapes.Tournament:
    """Sign up

    Doing so again changes nothing, after the start too. 409 closed or room_full.
    """
    arena = call.services.arena
    async with arena.documents.writing():
        return _summary(call, arena.tournaments.enter(_named(call), call.signed_in().id))


@routes.add(
    "DELETE",
    "/v1/tournaments/{tournament}/entries/{player}",
    token="that player's key, or the organiser's",
)
async def withdraw_entry(call: Call) -> None:
    """Withdraw a player before the start"""
    player = call.params["player"].upper()
    async with call.services.arena.documents.writing():
        hosted = _named(call) if call.signed_in().id == player else _organised(call)
        call.services.arena.tournaments.withdraw(hosted, player)


@routes.add("POST", "/v1/tournaments/{tournament}/start", token=_ORGANISER)
async def start_tournament(call: Call) -> shapes.Tournament:
    """Close the sign-up and begin the first round. Doing so again changes nothing"""
    arena = call.services.arena
    async with arena.documents.writing():
        hosted = arena.tournaments.start(_organised(call))
        arena.work_soon()  # even if this request is cancelled while its commit goes on
    arena.work_now()
    return _summary(call, hosted)


@routes.add("GET", "/v1/tournaments/{tournament}/next", token=ACCOUNT)
async def await_tournament_game(call: Call) -> shapes.NextGame:
    """Wait up to 25 s for the account's next game in a tournament"""
    arena, account, event = call.services.arena, call.signed_in().id, _named(call).id

    def is_over() -> bool:
        hosted = arena.tournaments.stored.get(event)
        return hosted is None or hosted.status == "finished" or account not in hosted.entrants

    with call.services.rates.holding(call.address):
        return await arena.games.next_game(account, event, _named(call).asked.game, is_over)


def _named(call: Call) -> HostedTournament:
    return call.services.arena.tournaments.find(call.params["tournament"])


def _organised(call: Call) -> HostedTournament:
    if (hosted := _named(call)).organiser != call.signed_in().id:
        raise needs_token("the key of this tournament's organiser")
    return hosted


def _summary(call: Call, hosted: HostedTournament) -> shapes.Tournament:
    return shapes.Tournament(
        id=hosted.id,
        name=hosted.asked.name,
        url=f"{call.info.site_url}/t/{hosted.id}",
        format=hosted.asked.format,
        status=hosted.status,
        organiser=hosted.organiser,
        entries=len(hosted.entrants),
        round=hosted.round,
        rounds=hosted.rounds,
        clock=hosted.asked.clock,
        show_up_s=hosted.asked.show_up_s,
        game=hosted.asked.game,
        seats=hosted.lineup.size,
        match_games=len(hosted.lineup.shifts),
        teams=list(hosted.lineup.teams or ()) or None,
    )
