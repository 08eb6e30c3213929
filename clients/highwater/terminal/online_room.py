"""A room on a server, and all that a player or a host can ask of it."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any, Literal, TypeAlias

import attrs

from highwater.client.known_server import KnownServer
from highwater.client.live_room import LiveRoom
from highwater.terminal.disk import write_text
from highwater.terminal.entering import (
    SECOND_NAME,
    SECOND_PLAYER,
    RoomPlan,
    SavePaths,
    Visit,
    begin,
    find_game,
    usual_name,
)
from highwater.terminal.room import Room
from highwater.terminal.steering import Steering
from highwater_protocol import messages as wire
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import ClockReading
from highwater_protocol.states import may_act
from highwater_protocol.values import Map

DownloadKind: TypeAlias = Literal["board", "start", "log", "replay"]


@contextlib.asynccontextmanager
async def open_visit(server: KnownServer, visit: Visit) -> AsyncIterator["OnlineRoom"]:
    async with contextlib.AsyncExitStack() as stack:
        lives = []
        for ticket in visit.tickets:
            try:
                live = await stack.enter_async_context(
                    server.client.connect(visit.room, ticket.token)
                )
            except Refusal as refusal:
                if refusal.code == Code.BAD_TOKEN:
                    server.keyring.forget(ticket)
                raise
            if live.seat is not None:  # a rematch keeps the tokens, but swaps the seats
                server.keyring.keep(attrs.evolve(ticket, room=live.id, seat=live.seat))
            lives.append(live)
        if not lives:
            lives.append(await stack.enter_async_context(server.client.connect(visit.room)))
        room = OnlineRoom(server, visit, lives)
        stack.callback(room.stop_steering)
        yield room


class OnlineRoom(Room):
    """Each seat played from here has a socket of its own. The first one's state is shown."""

    server: KnownServer

    def __init__(self, server: KnownServer, visit: Visit, lives: list[LiveRoom]) -> None:
        super().__init__()
        self.server, self.visit, self.live = server, visit, lives[0]
        self.id, self.game = self.live.id, self.live.game
        self.options, self.timing, self.owned = self.live.options, self.live.timing, self.live.owned
        if visit.tickets:
            self.token, self.host_token = visit.tickets[0].token, visit.tickets[0].host_token
        self._lives = {live.seat: live for live in lives if live.seat is not None}
        self._steering = {seat: Steering(live, self._refused) for seat, live in self._lives.items()}
        self.live.listen(self._tell)

    @property
    def state(self) -> Map:
        return self.live.state

    @property
    def clock(self) -> ClockReading | None:
        return self.live.clock

    @property
    def seats(self) -> list[int]:
        return list(self._lives)

    def legal_for(self, seat: int | None) -> list[Any] | None:
        if seat not in self._lives or not may_act(self._lives[seat].state, seat):
            return []
        legal: list[Any] | None = self._lives[seat].state["legal"]
        return legal

    def is_away(self, seat: int) -> bool:
        return self.live.online[seat : seat + 1] == [False] and seat not in self._lives

    async def act(self, action: Any, seat: int | None = None) -> None:
        if not self._lives:
            await super().act(action)  # which raises Refusal
        seq = await self._lives[self.seats[0] if seat is None else seat].act(action)
        await self.live.wait_for(lambda _: self.live.seq >= seq)

    def steer(self, direction: str, seat: int | None = None) -> None:
        if self._steering:
            self._steering[self.seats[0] if seat is None else seat].press(direction)

    def busy(self, seat: int) -> bool:
        return seat in self._steering and self._steering[seat].is_busy

    def queued(self, seat: int) -> str | None:
        return self._steering[seat].queued if seat in self._steering else None

    def stop_steering(self) -> None:
        for steering in self._steering.values():
            steering.stop()

    @property
    def control_token(self) -> str | None:
        """The token that can pause this room, if the user has one."""
        if self.timing == "real-time":
            return self.token or self.host_token
        return self.host_token if self.timing == "simulation" else None

    async def control(
        self, do: Literal["pause", "resume", "step", "speed"], value: float | None = None
    ) -> None:
        if self.control_token is None:
            raise Refusal(
                Code.SPECTATOR, "Only the host of a game that runs by itself can do that."
            )
        await self.server.client.control(self.id, self.control_token, do, value)

    async def resign(self) -> None:
        """Of two who share the keyboard, the one to move resigns."""
        seat = self.state["turn"] if self.state["turn"] in self._lives else self.seat
        if seat is None:
            raise Refusal(Code.SPECTATOR, "You are watching, so you cannot resign.")
        await self.server.client.leave(self.id, seat, self._tokens()[self.seats.index(seat)])

    async def withdraw(self) -> None:
        """Before play: the host closes the room, and anyone else frees their seat."""
        if self.host_token:
            await self.server.client.delete_room(self.id, self.host_token)
        else:
            await self.resign()
        for ticket in self.visit.tickets:
            self.server.keyring.forget(ticket)

    async def rematch(self) -> None:
        if not self._lives:
            raise Refusal(Code.SPECTATOR, "You are watching, so you cannot ask for a rematch.")
        for token in self._tokens():
            await self.server.client.rematch(self.id, token)

    async def share_keyboard(self) -> Visit:
        """Give a free seat to a second player at this keyboard."""
        password = self.visit.plan.fields.get("password") if self.visit.plan else None
        second = await self.server.join(
            self.id, SECOND_NAME, holder=SECOND_PLAYER, password=password
        )
        return attrs.evolve(self.visit, tickets=(*self.visit.tickets, second), warnings=())

    def next_visit(self) -> Visit | None:
        """The rematch or the next run, once there is one."""
        following = self.state.get("next")
        return attrs.evolve(self.visit, room=following, warnings=()) if following else None

    async def same_seed_again(self) -> Visit:
        seed = (await self.server.client.room(self.id)).seed
        if seed is None:
            raise Refusal(Code.NOT_FINISHED, "The seed is a secret until the game is over.")
        plan = self.visit.plan or RoomPlan(
            await find_game(self.server, self.game),
            usual_name(self.server) if self.seat is None else self.name_of(self.seat),
            {"options": self.options},
        )
        fields = {**plan.fields, "seed": seed}
        if pace := self.state.get("pace"):
            fields["pace"] = {"steps_per_s": pace["steps_per_s"]}
        return await begin(self.server, attrs.evolve(plan, fields=fields))

    async def download(self, kind: DownloadKind) -> str:
        client = self.server.client
        if kind in ("board", "start"):
            return await client.board(self.id, at="now" if kind == "board" else "start")
        return await (client.log if kind == "log" else client.replay)(self.id)

    async def write(self, save_paths: SavePaths) -> None:
        try:
            if save_paths.board:
                write_text(save_paths.board, await self.download("board"))
        finally:  # failing to write one must not cost the other
            if save_paths.log:
                write_text(save_paths.log, await self.download("log"))

    def _tokens(self) -> list[str]:
        return [ticket.token for ticket in self.visit.tickets if ticket.token]

    def _refused(self, refusal: Refusal) -> None:
        self._tell(wire.error_for(refusal))
