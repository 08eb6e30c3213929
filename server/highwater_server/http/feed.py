"""The feed's socket: one client's own games and tournaments, sent again whenever they change.

Any node serves it, from its own memory or else the store, and looks again when `News` says to.
It keeps nothing that a new `follow` would not rebuild.
"""

import asyncio
import contextlib

from highwater_protocol import messages
from highwater_protocol.arena import Entries, Entry
from highwater_protocol.codec import Encoding, decode, pack
from highwater_protocol.errors import Close, Code, Refusal, bad_request
from highwater_protocol.feed import MOST_ROOMS, Feed, Follow, OwnGame
from highwater_protocol.shapes import read, read_known, write
from highwater_server import credentials
from highwater_server.http.call import Call
from highwater_server.http.own_games import after_move, look_at
from highwater_server.http.routes import tournaments
from highwater_server.rooms.audience import Output
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.news import Change, account_subject
from highwater_server.sockets.peer import SocketPeer, Wait
from highwater_server.store.interface import Elsewhere, StoreError

_REST_S = 0.1
"""Between two messages, so that a fast game's turns gather into few."""
_ENTRIES = next(
    each for each in tournaments.routes if each.handler is tournaments.list_my_tournaments
)


class FeedSocket:
    def __init__(self, call: Call, transport: asyncio.Transport) -> None:
        self._call, self._hub = call, call.services.hub
        lane = self._hub.lane(call.address, "feed")
        self._peer = SocketPeer(transport, call.services.peers, lane, self._receive)
        self._wanted: Follow | None = None
        """A `follow` that has yet to be dealt with."""
        self._tokens: dict[str, str] = {}
        """Digests, by room."""
        self._signed_in = call.bearing(None)
        self._account: str | None = None
        self._account_rooms: list[str] = []
        self._games: dict[str, OwnGame | None] = {}
        self._entries: list[Entry] = []
        self._subjects: set[str] = set()
        self._heard: dict[str, Change] = {}
        self._news = asyncio.Event()

    async def follow(self, early: bytes) -> None:
        telling = asyncio.create_task(self._keep_telling())
        try:
            self._peer.data_received(early)
            await self._peer.follow()
        finally:
            telling.cancel()
            self._set_subjects(set())
            self._hub.news.awaited.pop(self, None)

    def hear(self, subject: str, change: Change) -> None:
        must_look = self._heard.get(subject, []) is None
        self._heard[subject] = None if must_look else change
        self._news.set()

    def _receive(self, data: bytes, binary: bool) -> Wait | None:
        self._peer.greeted(binary=binary)
        try:
            encoding = Encoding.MSGPACK if binary else Encoding.JSON
            fields = decode(data, encoding, self._hub.limits.nesting)
            if (kind := fields.pop("type", None)) == messages.Ping.type:
                self._peer.send(Output.of(messages.Pong()))
            elif kind == Follow.type:
                self._wanted = read(Follow, fields)
                self._news.set()
            else:
                raise bad_request("type must be follow or ping")
        except Refusal as refusal:
            self._peer.close(Close.BAD_HELLO, Refusal(Code.BAD_MESSAGE, refusal.message))
        return None

    async def _keep_telling(self) -> None:
        told = None
        try:
            while await self._news.wait():
                self._news.clear()
                was_asked = self._wanted is not None
                feed = await self._hub.queue.run(self._peer.lane, self._catch_up())
                if was_asked or feed != told:
                    self._peer.send(Output(pack({"type": Feed.type, **write(told := feed)})))
                await asyncio.sleep(_REST_S)
        except (Refusal, StoreError):
            self._peer.close(Close.BUSY, unavailable("the server could not read your games"))
        finally:
            self._peer.close(Close.BUSY, None)

    async def _catch_up(self) -> Feed:
        """A subject is followed before it is read, so that no change falls between the two."""
        self._hub.require_open()
        wanted, heard, self._wanted, self._heard = self._wanted, self._heard, None, {}
        if wanted is not None:
            self._take(wanted)
        if wanted is not None or (self._account and account_subject(self._account) in heard):
            await self._read_account()
        rooms = dict.fromkeys([*self._account_rooms, *self._tokens])
        self._set_subjects({*rooms, *([account_subject(self._account)] if self._account else [])})
        known, self._games = self._games, {}
        for room in rooms:
            game, change = known.get(room), heard.get(room)
            if room not in known or (room in heard and change is None):
                game = await look_at(self._hub, room, self._tokens.get(room), self._account)
            elif game is not None and game.status == "playing" and change is not None:
                game = after_move(game, change)
            self._games[room] = game
        games = list(filter(None, self._games.values()))
        self._hub.news.awaited[self] = [game.room for game in games if game.status == "waiting"]
        return Feed(games, self._entries)

    def _take(self, wanted: Follow) -> None:
        held = {each.room.upper(): credentials.digest(each.token) for each in wanted.rooms}
        tokens = {room: token for room, token in held.items() if credentials.is_room_id(room)}
        for room, _ in tokens.items() ^ self._tokens.items():
            self._games.pop(room, None)
        self._tokens, self._signed_in = tokens, self._call.bearing(wanted.key)

    async def _read_account(self) -> None:
        """A key that is wrong, or has been revoked, adds nothing."""
        call, account = self._signed_in, None
        with contextlib.suppress(Refusal):
            await call.identify()
            account = call.account
        if account != self._account:
            self._account, self._games = account, {}
        self._account_rooms, self._entries = [], []
        if account is None:
            return
        self._set_subjects(self._subjects | {account_subject(account)})
        self._account_rooms = await self._hub.store.rooms_of(account, MOST_ROOMS)
        reply = await _ENTRIES.run(call, None)
        if isinstance(reply, Elsewhere):
            assert call.services.cluster is not None
            reply = await call.services.cluster.forward(_ENTRIES.name, call, {}, reply)
        self._entries = read_known(Entries, reply).tournaments

    def _set_subjects(self, subjects: set[str]) -> None:
        for subject in subjects - self._subjects:
            self._hub.news.follow(self, subject)
        for subject in self._subjects - subjects:
            self._hub.news.unfollow(self, subject)
        self._subjects = subjects
