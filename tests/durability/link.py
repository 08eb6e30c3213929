"""A client's way to a server that comes and goes. It shares no code with the real clients."""

import asyncio
import json
import secrets

import aiohttp
import attrs

from tests.durability.history import Stored

PATIENCE_S = 90
"""A server that is up and has not answered by then has hung."""

BROKEN = (aiohttp.ClientError, ConnectionError)


class Link:
    pause_s = 0.002
    """Before trying again."""

    def __init__(self, history):
        self.history = history
        self.http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        self._url = None
        self._up = asyncio.Event()

    def point_at(self, url):
        """None holds new requests back: a dead server's port may go to some other program."""
        self._url = url
        if url is None:
            self._up.clear()
        else:
            self._up.set()

    async def url(self):
        while self._url is None:
            await self._up.wait()
        return self._url

    async def ask(self, method, path, body=None, token=None):
        """The status and text of the first definite answer. Every try is the same request.

        A path that does not begin with /v1 is under /v1/rooms.
        """
        path = path if path.startswith("/v1") else f"/v1/rooms{path}"
        headers = {"Idempotency-Key": secrets.token_hex(16)}
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        async with asyncio.timeout(PATIENCE_S) as patience:
            while True:
                try:
                    url = f"{await self.url()}{path}"
                    async with self.http.request(method, url, json=body, headers=headers) as reply:
                        status, text = reply.status, await reply.text()
                    assert status != 500, f"{method} {path}: {text}"
                    if status != 503:
                        return status, text
                    self.history.counts["503s"] += 1
                except BROKEN as error:
                    self.history.counts["broken requests"] += 1
                    if not isinstance(error, aiohttp.ClientConnectorError):
                        # A wait on the ladder starts again with each server, and may outlast many.
                        patience.reschedule(asyncio.get_running_loop().time() + PATIENCE_S)
                await asyncio.sleep(self.pause_s)

    async def call(self, method, path, body=None, token=None):
        status, text = await self.ask(method, path, body, token)
        assert status < 300, f"{method} {path}: {status} {text}"
        return json.loads(text)

    async def let_play(self, diffs):
        """Counted in diffs, not seconds, so that a slow machine is tested as hard as a fast one."""
        counts = self.history.counts
        target = counts["diffs received"] + diffs
        async with asyncio.timeout(PATIENCE_S):
            while counts["diffs received"] < target:  # noqa: ASYNC110
                await asyncio.sleep(0.001)

    async def listed(self):
        listed, query = set(), "?limit=200"
        while query:
            page = await self.call("GET", query)
            listed.update(room["id"] for room in page["rooms"])
            query = page["cursor"] and f"?limit=200&cursor={page['cursor']}"
        return listed

    async def audit(self):
        """Every violation in every room of the history."""
        listed = await self.listed()
        found = self.history.strays(listed)
        for room, seen in self.history.rooms.items():
            stored = await self._stored(room, seen.tokens) if room in listed else None
            found += [f"{room}: {violation}" for violation in seen.violations(stored)]
        return found

    async def _stored(self, room, tokens):
        public, last_ids, seat_views = await self._view(room), {}, {}
        for seat, token in tokens.items():
            me = json.loads((await self.ask("GET", f"/{room}/me", token=token))[1])
            last_ids[seat] = me["last_id"] if me.get("seat") == seat else None
            if "waiting" in public.state:
                seat_views[seat] = await self._view(room, token)
        return attrs.evolve(public, last_ids=last_ids, seat_views=seat_views)

    async def _view(self, room, token=None):
        view, earlier = await self.call("GET", f"/{room}", token=token), None
        while view["seq"] != earlier:  # a pet or a simulation may move on between the requests
            _, replay = await self.ask("GET", f"/{room}/replay", token=token)
            view, earlier = await self.call("GET", f"/{room}", token=token), view["seq"]
        lines = [json.loads(line) for line in replay.splitlines()]
        return Stored(lines, view["seq"], view["state"], {})
