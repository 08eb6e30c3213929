"""Finding a stranger to play."""

from highwater_protocol import rest
from highwater_protocol.values import check_line
from highwater_server.http.call import Call
from highwater_server.http.quick_match import Seeker
from highwater_server.http.routing import SEATS_ACCOUNT, Routes

routes = Routes("Seats", in_arena=True)


@routes.add("POST", "/v1/quick-match", optional_token=SEATS_ACCOUNT)
async def seek_quick_match(call: Call, body: rest.Search) -> rest.Found:
    """Wait up to 25 s for a game with strangers

    The player is in the queue for as long as this request is open. Once a ticket has a seat, that
    is the answer for a day, so asking again is safe. With a key, the seat is the account's.
    """
    services = call.services
    check_line("name", body.name, services.settings.limits.name_length)
    seeker = Seeker(body.name, call.account, call.maker, call.is_open)
    with services.rates.holding(call.address):
        return await services.quick_match.seek(body, seeker)
