"""A client with no help in it, for tests of exactly what goes over the wire."""

import asyncio
import contextlib
import json

import aiohttp
import attrs
import msgpack

SMALL = {"rows": 5, "cols": 6}
PATIENCE_S = 20


@attrs.frozen
class Reply:
    status: int
    body: object
    headers: object

    def __getitem__(self, key):
        assert self.status < 400, self.body
        return self.body[key]

    @property
    def refusal(self):
        return self.status, self.body["error"]["code"]

    @property
    def message(self):
        return self.body["error"]["message"]


@attrs.frozen
class Duel:
    id: str
    host: str
    tokens: list

    @property
    def path(self):
        return f"/v1/rooms/{self.id}"


class Socket:
    def __init__(self, socket, binary):
        self.raw, self.binary = socket, binary

    async def send(self, **message):
        if self.binary:
            await self.raw.send_bytes(msgpack.packb(message))
        else:
            await self.raw.send_str(json.dumps(message))

    async def next(self, *, presence=False):
        """The next message, or the close code."""
        while True:
            frame = await self.raw.receive(PATIENCE_S)
            if frame.type not in (aiohttp.WSMsgType.BINARY, aiohttp.WSMsgType.TEXT):
                return frame.data
            assert (frame.type is aiohttp.WSMsgType.BINARY) == self.binary
            message = (msgpack.unpackb if self.binary else json.loads)(frame.data)
            if presence or message["type"] != "presence":
                return message

    async def ask(self, **message):
        await self.send(**message)
        return await self.next()

    async def backlog(self):
        """Everything that the server has sent so far."""
        await self.send(type="ping")
        messages = []
        while (message := await self.next(presence=True))["type"] != "pong":
            messages.append(message)
        return messages

    async def ending(self):
        """The last error's code, and the close code."""
        last = None
        while isinstance(message := await self.next(), dict):
            last = message
        return last["code"], message


class Feed(Socket):
    async def shows(self, kind, *wanted):
        """Wait for a message whose games or tournaments are these, in the fields that they give."""

        def fits(found):
            pairs = zip(found, wanted, strict=False)
            is_same = all(each.get(k) == v for each, fields in pairs for k, v in fields.items())
            return is_same and len(found) == len(wanted)

        while not fits(self.latest[kind]):
            self.latest = await self.next()
        return self.latest[kind]


class Wire:
    def __init__(self, session, url):
        self.session, self.url = session, url
        self._sockets = []  # aiohttp closes a socket that nothing refers to

    async def request(self, method, path, body=None, token=None, headers=None, **more):
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        async with self.session.request(
            method, self.url + path, json=body, headers=headers, **more
        ) as reply:
            is_json = reply.content_type == "application/json"
            content = await reply.json() if is_json else await reply.read()
            return Reply(reply.status, content, reply.headers)

    async def get(self, path, **more):
        return await self.request("GET", path, **more)

    async def post(self, path, body=None, **more):
        return await self.request("POST", path, body, **more)

    async def delete(self, path, **more):
        return await self.request("DELETE", path, **more)

    async def create(self, game="pacman-duel", **fields):
        return await self.post("/v1/rooms", {"game": game, **fields})

    async def state(self, room_id):
        return (await self.get(f"/v1/rooms/{room_id}"))["state"]

    async def duel(self, names=("left", "right"), **fields):
        room = await self.create(name=names[0], **{"options": SMALL} | fields)
        body = {"name": names[1], "password": fields.get("password")}
        second = await self.post(f"/v1/rooms/{room['id']}/seats", body)
        return Duel(room["id"], room["host_token"], [room["token"], second["token"]])

    async def move(self, duel, **fields):
        """The first legal move of whoever has the turn."""
        state = await self.state(duel.id)
        body = {"action": state["legal"][0], **fields}
        return await self.post(f"{duel.path}/actions", body, token=duel.tokens[state["turn"]])

    async def open(self, room_id, *, binary=True, **more):
        url = f"{self.url}/v1/rooms/{room_id}/ws"
        self._sockets.append(socket := Socket(await self.session.ws_connect(url, **more), binary))
        return socket

    async def feed(self, key=None, **tokens):
        """A feed of these rooms. Its `latest` is the answer."""
        self._sockets.append(
            feed := Feed(await self.session.ws_connect(f"{self.url}/v1/feed"), True)
        )
        rooms = [{"room": room, "token": token} for room, token in tokens.items()]
        feed.latest = await feed.ask(type="follow", rooms=rooms, key=key)
        return feed

    async def seek(self, name, token=None, **fields):
        """One request for a quick match, under a ticket that the name decides."""
        body = {"game": "pacman-duel", "name": name, "ticket": name.ljust(16, ".")} | fields
        return await self.post("/v1/quick-match", body, token=token)

    async def enter(self, room_id, token=None, **more):
        """A socket that has said hello. Its `snapshot` is the answer."""
        socket = await self.open(room_id, **more)
        socket.snapshot = await socket.ask(type="hello", token=token)
        assert socket.snapshot["type"] == "snapshot", socket.snapshot
        return socket


@contextlib.asynccontextmanager
async def wire_to(url):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield Wire(session, url)


async def until(condition):
    """Wait for something that the other end of a real socket does in its own time."""
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
