"""REST calls that another node must answer: sending them there, and answering them here."""

import asyncio
import itertools
from typing import Any

from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map
from highwater_server.cluster import messages
from highwater_server.cluster.backoff import Backoff
from highwater_server.cluster.bus import Bus, Channel
from highwater_server.cluster.messages import Message
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call, RequestInfo, Services
from highwater_server.http.routes.server import all_routes
from highwater_server.http.routing import Route, refusal_for
from highwater_server.rooms.journal import unavailable
from highwater_server.store.interface import Elsewhere
from highwater_server.store.postgres.leases import Leases

_POLL_S = 0.25
"""How often a waiting call checks that its client is still there, as the ladder must know."""


class Calls:
    def __init__(self, services: Services, bus: Bus, leases: Leases) -> None:
        self.forwarded = 0
        self._services, self._bus, self._leases = services, bus, leases
        self._routes = {route.name: route for route in all_routes()}
        self._numbers = itertools.count()
        self._awaited: dict[tuple[Channel, int], asyncio.Future[Message | None]] = {}
        """This node's calls. None is the outcome of one that may or may not have run."""
        self._open: set[tuple[Channel, int]] = set()
        """Other nodes' calls whose clients still wait."""
        self._tasks: set[asyncio.Task[None]] = set()
        bus.on(messages.Request, self._on_request)
        bus.on(messages.Response, self._on_response)
        bus.on(
            messages.Cancel, lambda channel, cancel: self._open.discard((channel, cancel.number))
        )
        bus.on_break.append(self._give_up)

    # Forwarding

    async def forward(self, route_name: str, call: Call, fields: Map, lease: Elsewhere) -> Any:
        self.forwarded += 1
        route, backoff = self._routes[route_name], None
        while True:
            match await self._ask(self._bus.to(lease.node), route, call, fields):
                case messages.Replied(reply):
                    return reply
                case messages.Downloaded(content, file_name):
                    return Download(content, file_name)
                case messages.Refused(refusal, rate_key):
                    call.rate_key = rate_key
                    raise Refusal(**refusal)
                case None if not _is_safe_to_repeat(route, call):
                    raise unavailable("the node that had this has stopped answering")
            backoff = backoff or Backoff()
            if (pause_s := backoff.next_pause_s()) is None or not call.is_open():
                raise unavailable("no node is answering for this just now")
            await asyncio.sleep(pause_s)
            self._services.hub.require_open()
            self._leases.forget_holder(lease.name)
            reply = await route.run(call, route.argument_of(fields))
            if not isinstance(reply, Elsewhere):
                return reply
            lease = reply

    def close(self) -> None:
        for channel in {channel for channel, _ in self._awaited}:
            self._give_up(channel)

    async def _ask(self, channel: Channel, route: Route, call: Call, fields: Map) -> Message | None:
        self._services.hub.require_open()
        number = next(self._numbers)
        answer = self._awaited[channel, number] = asyncio.get_running_loop().create_future()
        channel.send(messages.Request(number, route.name, call.info, fields, call.receipt_secret))
        try:
            while not answer.done() and call.is_open():
                await asyncio.wait([answer], timeout=_POLL_S)
            return answer.result() if answer.done() else None
        finally:
            if self._awaited.pop((channel, number), None):
                channel.send(messages.Cancel(number))

    def _on_response(self, channel: Channel, response: messages.Response) -> None:
        if answer := self._awaited.pop((channel, response.number), None):
            answer.set_result(messages.from_wire(response.outcome))

    def _give_up(self, broken: Channel) -> None:
        self._open = {key for key in self._open if key[0] is not broken}
        for key in [key for key in self._awaited if key[0] is broken]:
            self._awaited.pop(key).set_result(None)

    # Answering

    def _on_request(self, channel: Channel, request: messages.Request) -> None:
        async def answer() -> None:
            hub, kind = self._services.hub, f"{request.route} {'after' in request.fields}"
            lane = hub.lane(call.address, kind, call.params.get("id", ""), call.info.token)
            route = self._routes.get(request.route)
            outcome = await hub.queue.run(lane, self._run(route, call, request.fields))
            self._open.discard(key)
            channel.send(messages.Response(request.number, messages.to_wire(outcome)))

        self._open.add(key := (channel, request.number))
        call = Call(self._services, RequestInfo(*request.info), lambda: key in self._open)
        call.receipt_secret = request.receipt_secret
        self._tasks.add(task := asyncio.create_task(answer()))
        task.add_done_callback(self._tasks.discard)

    async def _run(self, route: Route | None, call: Call, fields: Map) -> Message:
        hub = self._services.hub
        if route is None or hub.closing:  # a route of a later release must wait for its node
            return messages.NotHere()
        try:
            reply = await route.run(call, route.argument_of(fields))
        except Exception as error:
            if hub.closing and _is_safe_to_repeat(route, call):
                return messages.NotHere()
            refusal = error if isinstance(error, Refusal) else refusal_for(error, call, route.name)
            return messages.Refused(refusal.to_wire(), call.rate_key)
        if isinstance(reply, Elsewhere):
            self._leases.forget_holder(reply.name)
            return messages.NotHere()
        if isinstance(reply, Download):
            assert isinstance(reply.content, bytes), "any node can stream from the store"
            return messages.Downloaded(reply.content, reply.file_name)
        return messages.Replied(reply)


def _is_safe_to_repeat(route: Route, call: Call) -> bool:
    return route.method == "GET" or call.receipt_secret is not None
