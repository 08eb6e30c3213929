"""`ArenaClient`: a `Client` with an account, for the ladder and hosted tournaments."""

import re
from collections.abc import AsyncGenerator
from typing import Any, TypeVar

from highwater.client.network import DEFAULT_SERVER, Outage, Patience, Unreachable
from highwater.client.rest import Client, split_link
from highwater_protocol import arena
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.values import Map, quoted

T = TypeVar("T")


def split_tournament(tournament: str) -> tuple[str | None, str]:
    """The server and id in a tournament's link. A bare id names no server."""
    if (parts := split_link(tournament, "t")) is None:
        raise bad_request(f"{quoted(tournament)} is neither a tournament's link nor its code")
    return parts


class ArenaClient(Client):
    """Rooms that it makes and seats that it takes belong to the account whose `key` it has.

    The key works wherever `Client` wants one of their tokens. `tournament` is an id or a link.
    """

    def __init__(
        self,
        server: str = DEFAULT_SERVER,
        key: str | None = None,
        *,
        patience: Patience | None = None,
    ) -> None:
        super().__init__(server, patience=patience)
        self.key = key

    async def register(
        self, name: str, *, bot: bool = False, code: str | None = None
    ) -> arena.Credentials:
        """Make an account, and use its key from now on."""
        body = {"name": name, "bot": bot, "code": code}
        return self._adopt(await self._call(arena.Credentials, "POST", "/v1/accounts", body))

    async def account(self, *, game: str | None = None) -> arena.Player:
        """With its rating in `game`, which here and below is the default game unless given."""
        return await self._call(arena.Player, "GET", "/v1/me", query=_about(game))

    async def replace_key(self) -> arena.Credentials:
        return self._adopt(await self._call(arena.Credentials, "POST", "/v1/me/key"))

    async def revoke_key(self) -> None:
        await self._http.request("DELETE", "/v1/me/key", token=self.key)

    async def seats(self) -> list[arena.HeldSeat]:
        return (await self._call(arena.HeldSeats, "GET", "/v1/me/seats")).seats

    async def leaderboard(self, **query: int | str) -> arena.Leaderboard:
        """Takes `game`, `offset` and `limit`."""
        return await self._call(arena.Leaderboard, "GET", "/v1/ladder", query=_about(**query))

    async def player(self, player_id: str, **query: int | str) -> arena.Profile:
        """Takes `game`, `before` and `limit`."""
        return await self._call(
            arena.Profile, "GET", f"/v1/players/{_id(player_id)}", query=_about(**query)
        )

    async def create_tournament(self, name: str, **fields: Any) -> arena.Tournament:
        """Takes `game`, `format`, `rounds`, `options`, `clock` and `show_up_s`."""
        body = _about(name=name, **fields)
        return await self._call(arena.Tournament, "POST", "/v1/tournaments", body)

    async def tournaments(self) -> list[arena.Tournament]:
        return (await self._call(arena.Tournaments, "GET", "/v1/tournaments")).tournaments

    async def tournament(self, tournament: str, **query: int) -> arena.TournamentView:
        """Takes `round`."""
        return await self._call(arena.TournamentView, "GET", _path(tournament), query=query)

    async def enter(self, tournament: str) -> arena.Tournament:
        return await self._call(arena.Tournament, "POST", _path(tournament, "/entries"))

    async def withdraw(self, tournament: str, player_id: str) -> None:
        path = _path(tournament, f"/entries/{_id(player_id)}")
        await self._http.request("DELETE", path, token=self.key)

    async def start_tournament(self, tournament: str) -> arena.Tournament:
        return await self._call(arena.Tournament, "POST", _path(tournament, "/start"))

    async def delete_tournament(self, tournament: str) -> None:
        await self._http.request("DELETE", _path(tournament), token=self.key)

    async def arranged_games(
        self, tournament: str | None = None, *, game: str | None = None
    ) -> AsyncGenerator[str, None]:
        """The id of each room to play in: on a ladder for ever, or in a tournament to its end.

        Finish one game before asking for the next. It waits out a server that is down.
        """
        route = ("GET", _path(tournament, "/next")) if tournament else ("POST", "/v1/ladder/next")
        outage = Outage(self._http.patience)
        while True:
            try:
                found = await self._call(
                    arena.NextGame, *route, query={} if tournament else _about(game)
                )
            except Refusal as refusal:
                passing = refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED)
                if not (passing or isinstance(refusal, Unreachable)):
                    raise
                await outage.pause()
                continue
            outage.end()
            if found.over:
                return
            if found.room is not None:
                yield found.room

    def _adopt(self, credentials: arena.Credentials) -> arena.Credentials:
        self.key = credentials.key
        return credentials

    async def _call(
        self, reply: type[T], method: str, path: str, body: Map | None = None, **more: Any
    ) -> T:
        return await super()._call(reply, method, path, body, **{"token": self.key, **more})


def _about(game: object = None, **more: object) -> Map:
    """The default game is left out, since a server of the first release would refuse it."""
    return more if game in (None, DEFAULT_GAME) else more | {"game": game}


def _id(player_id: str) -> str:
    if not re.fullmatch("[A-Za-z0-9]{1,32}", player_id):
        raise bad_request(f"{quoted(player_id)} is not an account's id")
    return player_id


def _path(tournament: str, rest_of_path: str = "") -> str:
    return f"/v1/tournaments/{split_tournament(tournament)[1]}{rest_of_path}"
