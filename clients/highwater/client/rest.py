"""`Client`: one server's REST routes, and the way into its rooms."""

import base64
import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote

from highwater.client.feed import follow_feed
from highwater.client.live_room import LiveRoom
from highwater.client.network import DEFAULT_SERVER, Patience
from highwater.client.transport import Http, server_address
from highwater_protocol import rest
from highwater_protocol.errors import bad_request
from highwater_protocol.feed import Feed, Follow, HeldRoom
from highwater_protocol.messages import Hello
from highwater_protocol.shapes import read_known
from highwater_protocol.values import Map, quoted

T = TypeVar("T")

_GAP = r"(?:[\s\u2010-\u2015-]|%20)"
_CODE = rf"(?:[A-Za-z0-9]{_GAP}*){{6}}|[A-Za-z0-9]{{1,32}}"
"""As it is read out or typed, with spaces or dashes."""


def split_link(text: str, folder: str) -> tuple[str | None, str] | None:
    """The server and code in `SERVER/folder/CODE`. A bare code names no server."""
    link = re.fullmatch(rf"((?P<server>.+)/{folder}/)?(?P<code>{_CODE})/?([?#].*)?", text.strip())
    if link is None:
        return None
    return link["server"] and server_address(link["server"]), re.sub(_GAP, "", link["code"]).upper()


def split_invite(room: str) -> tuple[str | None, str]:
    """The server and room id in an invite link. A bare id names no server."""
    if parts := split_link(room, "r"):
        return parts
    raise bad_request(f"{quoted(room)} is neither an invite link nor a room's code")


class Client:
    """Talks to one server. Use it with `async with`, which closes its connections.

    Every method raises `Refusal` when the server says no, and its subclass `Unreachable` when
    no server answers. `room` is always a room's id or its invite link.
    """

    def __init__(self, server: str = DEFAULT_SERVER, *, patience: Patience | None = None) -> None:
        self._http = Http(server, patience or Patience())

    @property
    def server(self) -> str:
        return self._http.server

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.close()

    @asynccontextmanager
    async def connect(
        self,
        room: str,
        token: str | None = None,
        *,
        seat: rest.Viewer = None,
        parting: bool = False,
    ) -> AsyncIterator[LiveRoom]:
        """Follow a room: in the token's seat, or as a spectator. Enters once its state is here.

        Here and below, `seat` asks for a seat's view of a game with secrets, or for "all".
        With `parting`, the server sends the game's leaving action whenever the socket is lost.
        """
        hello = Hello(token, view=seat, parting=parting)
        async with LiveRoom(self._http, split_invite(room)[1], hello) as live:
            yield live

    async def info(self) -> rest.ServerInfo:
        return await self._call(rest.ServerInfo, "GET", "/v1/server")

    async def games(self) -> list[rest.GameInfo]:
        return (await self._call(rest.Games, "GET", "/v1/games")).games

    async def rooms(self, **query: Any) -> rest.Lobby:
        """A lobby page. Takes `game`, `status`, `channel`, `attended`, `limit` and `cursor`."""
        return await self._call(rest.Lobby, "GET", "/v1/rooms", query=query)

    async def create_room(self, game: str, **fields: Any) -> rest.CreatedRoom:
        """Takes `options`, `seed`, `name`, `bot`, `listed`, `password`, `clock` and `pace`."""
        return await self._call(rest.CreatedRoom, "POST", "/v1/rooms", {"game": game, **fields})

    async def room(
        self,
        room: str,
        *,
        after: int | None = None,
        token: str | None = None,
        seat: rest.Viewer = None,
    ) -> rest.RoomView:
        """The room now or, with `after`, once it is past that `seq` or 25 s have gone by."""
        return await self._call(
            rest.RoomView, "GET", _path(room), token=token, query={"after": after, "seat": seat}
        )

    async def delete_room(self, room: str, host_token: str) -> None:
        await self._http.request("DELETE", _path(room), token=host_token)

    async def join(
        self, room: str, name: str, *, bot: bool = False, password: str | None = None
    ) -> rest.TakenSeat:
        body = {"name": name, "bot": bot, "password": password}
        return await self._call(rest.TakenSeat, "POST", _path(room, "/seats"), body)

    async def seat_house_bot(self, room: str, host_token: str, bot: str) -> rest.TakenSeat:
        path, body = _path(room, "/seats"), {"house_bot": bot}
        return await self._call(rest.TakenSeat, "POST", path, body, token=host_token)

    async def leave(self, room: str, seat: int, token: str) -> None:
        """Free a seat before play, resign it during play, or evict a guest."""
        await self._http.request("DELETE", _path(room, f"/seats/{seat}"), token=token)

    async def invite(self, room: str, token: str, password: str | None) -> None:
        """As the owner, free a seat for a guest with this password. None lets nobody else in."""
        method, body = ("DELETE", None) if password is None else ("POST", {"password": password})
        await self._http.request(method, _path(room, "/invitation"), body, token=token)

    async def begin_daily(self, room: str, token: str) -> rest.Done:
        """Begin the challenge of the day, in a game that plays it within its room."""
        return await self._call(rest.Done, "POST", _path(room, "/daily"), token=token)

    async def daily_table(self, game: str, day: str | None = None) -> rest.DailyTable:
        path = f"/v1/games/{quote(game, safe='')}/daily"
        return await self._call(rest.DailyTable, "GET", path, query={"day": day})

    async def me(self, room: str, token: str) -> rest.Me:
        return await self._call(rest.Me, "GET", _path(room, "/me"), token=token)

    async def abort(self, room: str, token: str) -> None:
        """End a game with no winner, before every player has moved."""
        await self._http.request("POST", _path(room, "/abort"), token=token)

    async def rematch(self, room: str, token: str, *, same_seed: bool = False) -> rest.Rematch:
        body = {"same_seed": True} if same_seed else None
        return await self._call(rest.Rematch, "POST", _path(room, "/rematch"), body, token=token)

    async def drop_rematch(self, room: str, token: str) -> None:
        """Withdraw a rematch, or decline one."""
        await self._http.request("DELETE", _path(room, "/rematch"), token=token)

    async def quick_match(self, game: str, name: str, *, preset: str | None = None) -> rest.Found:
        """Wait for a game with strangers, however long that takes. Cancel it to stop looking."""
        body = {"game": game, "name": name, "preset": preset, "ticket": secrets.token_urlsafe(16)}
        while not (found := await self._call(rest.Found, "POST", "/v1/quick-match", body)).room:
            pass
        return found

    def feed(
        self, tokens: Mapping[str, str], key: str | None = None
    ) -> AsyncGenerator[Feed | None, None]:
        """The rooms of these tokens, and an account's, at each change. None during an outage."""
        return follow_feed(self._http, Follow([HeldRoom(*each) for each in tokens.items()], key))

    async def read_save(self, text: str) -> rest.SavedGame:
        """The game that wrote a save, and the options that continue from it."""
        body = {"base64": base64.b64encode(text.encode()).decode()}
        return await self._call(rest.SavedGame, "POST", "/v1/saves", body)

    async def control(
        self,
        room: str,
        token: str,
        do: Literal["pause", "resume", "step", "speed"],
        value: float | None = None,
    ) -> None:
        path, body = _path(room, "/control"), {"do": do, "value": value}
        await self._http.request("POST", path, body, token=token, repeatable=do != "step")

    async def transfer(self, room: str, token: str) -> rest.Transfer:
        """A short-lived code that moves this seat to whoever claims it."""
        return await self._call(rest.Transfer, "POST", _path(room, "/transfer"), token=token)

    async def claim(self, code: str) -> rest.TakenSeat:
        """Take over a seat. The code begins with its room's id and a hyphen."""
        path = _path(code.partition("-")[0], "/claim")
        return await self._call(rest.TakenSeat, "POST", path, {"code": code.strip()})

    async def replace_token(self, room: str, token: str) -> rest.TakenSeat:
        return await self._call(rest.TakenSeat, "POST", _path(room, "/token"), token=token)

    async def board(self, room: str, *, at: Literal["now", "start"] = "now") -> str:
        """The position as a save file."""
        return await self._text(_path(room, "/board"), at=at)

    async def log(self, room: str, *, token: str | None = None, seat: rest.Viewer = None) -> str:
        return await self._text(_path(room, "/log"), token, seat=seat)

    async def replay(self, room: str, *, token: str | None = None, seat: rest.Viewer = None) -> str:
        """The replay, as JSON Lines."""
        return await self._text(_path(room, "/replay"), token, seat=seat)

    async def metrics(self) -> str:
        """The server's metrics, in Prometheus's text format."""
        return await self._text("/metrics")

    async def _text(self, path: str, token: str | None = None, **query: Any) -> str:
        return (await self._http.request("GET", path, token=token, query=query)).decode()

    async def _call(
        self, reply: type[T], method: str, path: str, body: Map | None = None, **more: Any
    ) -> T:
        content = await self._http.request(method, path, body, **more)
        return read_known(reply, self._http.read_map(content))


def _path(room: str, rest_of_path: str = "") -> str:
    return f"/v1/rooms/{split_invite(room)[1]}{rest_of_path}"
