"""The games that a server arranges for the signed-in account: on the ladder or in a tournament."""

import contextlib

from highwater.client.arena import ArenaClient
from highwater.client.known_server import KnownServer
from highwater.terminal.entering import Visit
from highwater_protocol.arena import Leaderboard
from highwater_protocol.errors import Code, Refusal

LADDER = "ladder"
"""The `event` of a rated game. Any other is a tournament's id."""


def _account(server: KnownServer) -> ArenaClient:
    if server.account_key is None:
        raise Refusal(Code.BAD_TOKEN, "This needs an account: run `highwater login NAME` first.")
    return ArenaClient(server.client.server, server.account_key)


async def sign_up(server: KnownServer, tournament: str) -> str:
    """Returns the tournament's id. Somebody who is in it already may do this again."""
    async with _account(server) as client:
        return (await client.enter(tournament)).id


async def progress_in(server: KnownServer, tournament: str) -> tuple[str, bool]:
    """Where the account stands, in a sentence, and whether more games may come."""
    async with _account(server) as client:
        try:
            view, me = await client.tournament(tournament), await client.account()
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return "This tournament has been deleted.", False
    own = next((row for row in view.standings if row.player == me.id), None)
    if own is None:
        return "Your entry has been withdrawn.", False
    if view.tournament.status == "finished":
        place = (
            "You won!"
            if view.winner == me.id
            else f"You are placed {own.rank} of {len(view.standings)}."
        )
        return f"You have no more games. {place}", False
    if own.out_in_round:
        return f"You went out in round {own.out_in_round}.", False
    return "You are in. Wait here for your game.", True


async def ladder_for(server: KnownServer, game: str | None) -> Leaderboard:
    """That game's ladder if it has one, and otherwise the default game's."""
    async with _account(server) as client:
        usual = await client.leaderboard(limit=1)
        is_other = game != usual.game and game in usual.games
        return await client.leaderboard(limit=1, game=game) if game and is_other else usual


async def next_game(server: KnownServer, event: str, game: str | None) -> Visit | None:
    """Wait for the next game. None means that the tournament has no more for this player."""
    async with _account(server) as client:
        games = client.arranged_games(None if event == LADDER else event, game=game)
        async with contextlib.aclosing(games):
            room = await anext(games, None)
    ticket = room and await server.account_ticket(room)
    return Visit(ticket.room, (ticket,)) if ticket else None


async def goes_on(server: KnownServer, event: str, game: str) -> bool:
    """After a game. On the ladder only the return game follows: queuing is the player's choice."""
    if server.account_key is None or event != LADDER:
        return server.account_key is not None
    async with _account(server) as client:
        return any((seat.event, seat.game) == (LADDER, game) for seat in await client.seats())
