"""A careless player or spectator, who drops connections, repeats actions, and notes all it sees."""

import asyncio
import json

import aiohttp
import msgpack

from highwater_protocol.errors import FINAL_CLOSES, Close
from highwater_protocol.ops import apply_ops
from tests.durability.link import BROKEN, PATIENCE_S

_DIRECTIONS = ("up", "down", "left", "right")
_DROP_CHANCE = 0.02
_LOCKED_OUT = FINAL_CLOSES - {Close.BAD_HELLO}  # a leap in time can make a hello late
_ORDINARY_REFUSALS = ("illegal_action", "not_your_turn", "not_playing")
_PET_ACTIONS = {
    "awake": ["fetch", "guessing", "sleep", "destruct"],
    "asleep": ["wake"],
    "fetch": ["step"] * 9 + ["stop"],
    "guessing": ["guess"] * 4 + ["stop"],
    "confirming": ["confirm", "stop"],
    "dead": ["destruct"],
}


class Visitor:
    """Stays until its room finishes or reaches `last_seq`. With no `seat`, it watches."""

    def __init__(self, link, rng, room, last_seq, seat=None):
        self._link, self._rng, self._room = link, rng, room
        self._last_seq, self._seat = last_seq, seat
        self._seen, self._counts = link.history.rooms[room], link.history.counts
        self._token = self._seen.tokens.get(seat)
        self._seq, self._state = -1, None
        self._last_id = 0
        self._unanswered = None
        self._awaited_seq = 0

    async def stay(self):
        while not self._done():
            try:
                url = f"{await self._link.url()}/v1/rooms/{self._room}/ws"
                async with self._link.http.ws_connect(url) as socket:
                    await self._converse(socket, binary=self._rng.random() < 0.5)
            except BROKEN:
                await asyncio.sleep(self._link.pause_s)

    @property
    def _viewer(self):
        return self._seat if "private" in self._state else None

    def _done(self):
        over = self._state is not None and self._state["status"] == "finished"
        return over or self._seq >= self._last_seq

    async def _converse(self, socket, *, binary):
        async def send(message):
            await (
                socket.send_bytes(msgpack.packb(message)) if binary else socket.send_json(message)
            )

        floor = self._seen.highest
        await send({"type": "hello", "token": self._token})
        self._begin(await self._receive(socket), floor)
        on_its_way = None
        while not self._done():
            if self._unanswered is None and self._may_act():
                self._unanswered = {"id": self._last_id + 1, "action": self._choose()}
                self._seen.sent.add((self._seat, self._last_id + 1))
            if (act := self._unanswered) is not None and act is not on_its_way:
                on_its_way, way = act, self._rng.choices(("socket", "rest", "both"), (8, 1, 1))[0]
                if way != "rest":
                    await send({"type": "act", **act})
                if way != "socket":
                    await self._post(act, settles=way == "rest")
                    continue
            if self._rng.random() < _DROP_CHANCE:
                self._counts["dropped sockets"] += 1
                socket._response.close()  # aiohttp has no public way to hang up unannounced
                return
            self._take(await self._receive(socket))

    async def _receive(self, socket):
        while True:
            kind, data, _ = await socket.receive(PATIENCE_S)
            if kind not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                assert socket.close_code not in _LOCKED_OUT, f"{self._room}: {socket.close_code}"
                raise ConnectionError
            message = json.loads(data) if isinstance(data, str) else msgpack.unpackb(data)
            if message["type"] != "error" or message["id"] is not None:  # else a close follows
                return message

    def _begin(self, snapshot, floor):
        assert snapshot["type"] == "snapshot", snapshot
        self._seq, self._state = snapshot["seq"], snapshot["state"]
        self._seen.saw_state(self._seq, self._state, floor=floor, viewer=self._viewer)
        # The snapshot is believed, so that even a server that has lost moves is played to the end.
        self._last_id, self._awaited_seq = snapshot["last_id"], 0
        if self._last_id:
            self._seen.saw_applied(self._seat, self._last_id)
        if self._unanswered is not None:
            retries = self._rng.random() < 0.8
            self._counts["retries" if retries else "actions given up"] += 1
            self._unanswered = self._unanswered if retries else None

    def _take(self, message):
        match message:
            case {"type": "diff"}:
                self._counts["diffs received"] += 1
                self._seen.saw_diff(message, after=self._seq, viewer=self._viewer)
                apply_ops(self._state, message["ops"])
                self._seq = message["seq"]
                self._seen.saw_state(self._seq, self._state, viewer=self._viewer)
                if (by := message.get("by")) and by[0] == self._seat:
                    self._applied(by[1])
            case {"type": "snapshot"}:  # the room has moved to another node
                self._counts["sockets kept through a move"] += 1
                floor, self._seq, self._state = self._seq, message["seq"], message["state"]
                self._seen.saw_state(self._seq, self._state, floor=floor, viewer=self._viewer)
            case {"type": "ack", "id": action_id}:
                self._counts["duplicates"] += 1
                self._seen.saw_applied(self._seat, action_id)
                self._applied(action_id)
            case {"type": "error", "id": action_id, "code": code}:
                if self._unanswered is not None and self._unanswered["id"] == action_id:
                    self._refused(code)

    async def _post(self, act, *, settles):
        """An action that went by the socket too is settled there, so that no copy outlives it."""
        status, text = await self._link.ask("POST", f"/{self._room}/actions", act, self._token)
        reply = json.loads(text)
        if status == 200:
            self._counts["duplicates"] += reply["duplicate"]
            self._seen.saw_applied(self._seat, act["id"], reply["seq"])
            self._awaited_seq = reply["seq"]
            self._applied(act["id"])
        elif settles:
            self._refused(reply["error"]["code"])
            self._awaited_seq = (await self._link.call("GET", f"/{self._room}"))["seq"]

    def _applied(self, action_id):
        self._last_id = max(self._last_id, action_id)
        if self._unanswered is not None and self._unanswered["id"] == action_id:
            self._unanswered = None

    def _refused(self, code):
        if code not in _ORDINARY_REFUSALS:
            self._seen.faults.append(f"{self._unanswered} of seat {self._seat} got {code}")
        self._unanswered = None

    def _may_act(self):
        seated = self._seat is not None and self._state["turn"] in (None, self._seat)
        return seated and self._seq >= self._awaited_seq

    def _choose(self):
        rng, activity = self._rng, self._state["game"].get("activity")
        if activity is None:
            return rng.choice(self._state["legal"] or _DIRECTIONS)
        do = rng.choice(_PET_ACTIONS[activity])
        details = {"step": {"to": rng.choice(_DIRECTIONS)}, "guess": {"number": rng.randint(1, 9)}}
        return {"do": do, **details.get(do, {})}
