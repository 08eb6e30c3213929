"""What a game may offer besides rooms: a challenge of the day, and a study over many seeds."""

import datetime

from highwater_games.engine import inputs
from highwater_games.registry import find_game
from highwater_games.running import has_daily
from highwater_protocol import rest
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.values import quoted
from highwater_server.http.call import Call
from highwater_server.http.routing import Routes
from highwater_server.rooms.daily import todays_challenge

routes = Routes("Games")


@routes.add("GET", "/v1/games/{game}/daily")
async def get_daily_table(call: Call, query: rest.DailyQuery) -> rest.DailyTable:
    """Read the best scores in a game's challenge of the day

    Days change at midnight UTC. A table has the best 20 people and the best 20 bots, each name
    once, and is kept for 30 days.
    """
    game, hub = call.params["game"], call.services.hub
    if not has_daily(find_game(game)):
        raise Refusal(Code.NOT_FOUND, f"{game} has no challenge of the day")
    try:
        day = datetime.date.fromisoformat(query.day) if query.day else hub.clock.today()
    except ValueError:
        raise bad_request(f"day must be like 2030-01-31, not {quoted(query.day)}") from None
    rows = await hub.store.daily_rows(game, day.isoformat())
    people, bots = (
        [rest.DailyEntry(row.name, row.score) for row in rows if row.bot == bot] for bot in (0, 1)
    )
    return rest.DailyTable(day.isoformat(), people, bots)


@routes.add("POST", "/v1/rooms/{id}/daily", token="a seat's", idempotent=True)
async def begin_daily(call: Call) -> rest.Done:
    """Begin today's challenge, in a game that plays it within its room"""
    async with call.room() as room:
        hub = call.services.hub
        day, seed = todays_challenge(hub.store, hub.clock, room.setup.game)
        room.submit(inputs.BeginDaily(call.seat(room), day, seed))
        return call.once(rest.Done(room.engine.progress.seq))


@routes.add("POST", "/v1/games/{game}/study")
async def run_study(call: Call, body: rest.NewStudy) -> rest.Study:
    """Play a game that runs by itself under 1,000 seeds

    The server works on it for 8 s at most. A room with one of the seeds and the same options
    shows that run.
    """
    services = call.services
    return await services.studies.get(
        call.params["game"], body, lambda: services.rates.studies.take(call.address)
    )
