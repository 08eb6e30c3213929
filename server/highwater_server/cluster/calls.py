"""REST calls that another node must answer: sending them there, and answering them here."""

import asyncio
import itertools
from typing import Any

from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map
from highwater_server.cluster.bus import Bus, Channel, Item
from highwater_server.cluster.patience import Patience
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call, RequestInfo, Site
from highwater_server.http.routes.server import all_routes
from highwater_server.http.routing import Route, refusal_for
from highwater_server.rooms.journal import unavailable
from highwater_server.store.interface import HeldElsewhere
from highwater_server.store.postgres.leases import Leases

_LOOK_S = 0.25
"""How often a waiting call checks that its client is still there, as the ladder must know."""

_NOT_HERE: Item = ("not here",)
"""Nothing was done, or nothing that a repeat would do twice."""
_UNKNOWN: Item = ("unknown",)


class Calls:
    def __init__(self, site: Site, bus: Bus, leases: Leases) -> None:
        self.forwarded = 0
        self._site, self._bus, self._leases = site, bus, leases
        self._routes = {route.name: route for route in all_routes()}
        self._numbers = itertools.count()
        self._awaited: dict[tuple[Channel, int], asyncio.Future[Item]] = {}
        self._open: set[tuple[Channel, int]] = set()
        """Other nodes' calls whose clients still wait."""
        self._tasks: set[asyncio.Task[None]] = set()
        bus.handlers |= {"ask": self._on_ask, "answer": self._on_answer, "hang up": self._hang_up}
        bus.on_break.append(self._give_up)

    # Asking

    async def forward(self, route: Route, call: Call, fields: Map, held: HeldElsewhere) -> Any:
        self.forwarded += 1
        patience = None
        while True:
            match await self._ask(self._bus.to(held.node), route, call, fields):
                case ("reply", reply):
                    return reply
                case ("download", content, file_name):
                    return Download(content, file_name)
                case ("refused", refusal, payer):
                    call.payer = payer
                    raise Refusal(**refusal)
                case ("unknown",) if not _is_safe_to_repeat(route, call):
                    raise unavailable("the node that had this has stopped answering")
            patience = patience or Patience()
            if (pause_s := patience.next_pause_s()) is None or not call.is_open():
                raise unavailable("no node is answering for this just now")
            await asyncio.sleep(pause_s)
            self._site.hub.require_open()
            self._leases.doubt(held.name)
            try:
                return await route.run(call, route.argument_of(fields))
            except HeldElsewhere as still_held:
                held = still_held

    def close(self) -> None:
        for channel in {channel for channel, _ in self._awaited}:
            self._give_up(channel)

    async def _ask(self, channel: Channel, route: Route, call: Call, fields: Map) -> Item:
        self._site.hub.require_open()
        number = next(self._numbers)
        answer = self._awaited[channel, number] = asyncio.get_running_loop().create_future()
        # It may be from a header, whose stray bytes cannot be packed as text.
        info = call.info._replace(address=call.address.encode(errors="replace").decode())
        channel.send(("ask", number, route.name, info, fields, call.receipt_secret))
        try:
            while not answer.done() and call.is_open():
                await asyncio.wait([answer], timeout=_LOOK_S)
            return answer.result() if answer.done() else _UNKNOWN
        finally:
            if self._awaited.pop((channel, number), None):
                channel.send(("hang up", number))

    def _on_answer(self, channel: Channel, number: int, outcome: Item) -> None:
        if answer := self._awaited.pop((channel, number), None):
            answer.set_result(outcome)

    def _give_up(self, broken: Channel) -> None:
        self._open = {key for key in self._open if key[0] is not broken}
        for key in [key for key in self._awaited if key[0] is broken]:
            self._awaited.pop(key).set_result(_UNKNOWN)

    # Answering

    def _on_ask(
        self,
        channel: Channel,
        number: int,
        route_name: str,
        info: list[Any],
        fields: Map,
        receipt_secret: bytes | None,
    ) -> None:
        async def answer() -> None:
            outcome = await self._run(self._routes.get(route_name), call, fields)
            self._hang_up(channel, number)
            channel.send(("answer", number, outcome))

        self._open.add((channel, number))
        call = Call(self._site, RequestInfo(*info), lambda: (channel, number) in self._open)
        call.receipt_secret = receipt_secret
        self._tasks.add(task := asyncio.create_task(answer()))
        task.add_done_callback(self._tasks.discard)

    def _hang_up(self, channel: Channel, number: int) -> None:
        self._open.discard((channel, number))

    async def _run(self, route: Route | None, call: Call, fields: Map) -> Item:
        hub = self._site.hub
        if route is None or hub.closing:  # a route of a later release must wait for its node
            return _NOT_HERE
        try:
            reply = await route.run(call, route.argument_of(fields))
        except HeldElsewhere as held:
            self._leases.doubt(held.name)
            return _NOT_HERE
        except Exception as error:
            if hub.closing and _is_safe_to_repeat(route, call):
                return _NOT_HERE
            refusal = error if isinstance(error, Refusal) else refusal_for(error, call, route.name)
            return "refused", refusal.to_wire(), call.payer
        if isinstance(reply, Download):
            assert isinstance(reply.content, bytes), "any node can stream from the store"
            return "download", reply.content, reply.file_name
        return "reply", reply


def _is_safe_to_repeat(route: Route, call: Call) -> bool:
    return route.method == "GET" or call.receipt_secret is not None
