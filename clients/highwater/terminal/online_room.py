"""A room on a server, and all that a player or a host can ask of it."""

import contextlib
import functools
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from typing import Any, Literal, TypeAlias

import attrs

from highwater.client.known_server import KnownServer
from highwater.client.live_room import Connection, LiveRoom, Update
from highwater.terminal.disk import write_text
from highwater.terminal.entering import (
    SECOND_NAME,
    SECOND_PLAYER,
    SavePaths,
    Visit,
)
from highwater.terminal.room import Room
from highwater.terminal.secrets import SharedKeyboard, is_for, right_to_see_all, seen_by
from highwater.terminal.steering import Sent, Steering
from highwater_protocol import messages as wire
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import ClockReading, DailyTable, Viewer
from highwater_protocol.states import may_act
from highwater_protocol.values import Map

DownloadKind: TypeAlias = Literal["board", "start", "log", "replay"]


@contextlib.asynccontextmanager
async def open_visit(
    server: KnownServer, visit: Visit, *, covers: bool = True
) -> AsyncIterator["OnlineRoom"]:
    """`covers` hides each hand at a shared keyboard until its player asks for it."""
    async with contextlib.AsyncExitStack() as stack:
        lives = []
        # A server that does not know `parting` would refuse it.
        parting = bool(visit.tickets) and (await server.client.room(visit.room)).parting
        for ticket in (each for each in visit.tickets if each.token):
            try:
                live = await stack.enter_async_context(
                    server.client.connect(visit.room, ticket.token, parting=parting)
                )
            except Refusal as refusal:
                if refusal.code == Code.BAD_TOKEN:
                    server.keyring.forget(ticket)
                raise
            if live.seat is not None:  # a rematch keeps the tokens, but swaps the seats
                server.keyring.keep(attrs.evolve(ticket, room=live.id, seat=live.seat))
            lives.append(live)
        if not lives:
            lives.append(await stack.enter_async_context(await _watch(server, visit)))
        room = OnlineRoom(server, visit, lives, await lives[0]._follow_choices(), covers=covers)
        stack.callback(room.stop_steering)
        yield room


async def _reaches(live: LiveRoom, seq: int) -> None:
    await live.wait_for(lambda _: live.seq >= seq)


async def _watch(server: KnownServer, visit: Visit) -> AbstractAsyncContextManager[LiveRoom]:
    """A watcher who may see everything gets it all, and narrows it here."""
    about = await server.client.room(visit.room)
    if right := await right_to_see_all(server, about):
        return server.client.connect(visit.room, right.token, seat="all")
    if visit.viewer is not None and "waiting" in about.state:
        raise Refusal(Code.BAD_TOKEN, "this game's secrets can be seen only once it is over")
    return server.client.connect(visit.room)


class OnlineRoom(Room):
    """Each seat played from here has a socket of its own. One of their states is shown."""

    server: KnownServer

    def __init__(
        self,
        server: KnownServer,
        visit: Visit,
        lives: list[LiveRoom],
        choices: wire.Choices,
        *,
        covers: bool,
    ) -> None:
        super().__init__()
        self.server, self.visit, self.live = server, visit, lives[0]
        self._choices, self._status_of_choices = choices, self.live.state["status"]
        self.id, self.game = self.live.id, self.live.game
        self.options, self.timing, self.owned = self.live.options, self.live.timing, self.live.owned
        if visit.tickets:
            self.token, self.host_token = visit.tickets[0].token, visit.tickets[0].host_token
        self._lives = {live.seat: live for live in lives if live.seat is not None}
        self._steering = {seat: Steering(live, self._refused) for seat, live in self._lives.items()}
        self._last_clock = self.live.clock
        self.keyboard = SharedKeyboard(lives, covers=covers)
        if "revealed" in self.live.state:
            self.choose(visit.viewer)
        self._note_secrets()
        for live in lives:
            live.listen(functools.partial(self._heard, live))

    def _heard(self, live: LiveRoom, update: Update) -> None:
        if isinstance(update, wire.Choices):
            self._choices, self._status_of_choices = update, live.state["status"]
        if live is self.live and isinstance(update, Connection):
            self._last_clock = live.clock
        shown = self.keyboard.shown
        self._note_secrets()
        self.keyboard.follow()
        if not (self.keyboard.takes_turns and isinstance(update, wire.Diff | wire.Snapshot)):
            if live is self.live:
                self._tell(update)
        elif live is shown or isinstance(update, wire.Snapshot):
            self._tell(update)
        else:
            # What both seats are told is taken from the one that is shown.
            own = [event for event in update.events or () if not is_for(event, shown.seat)]
            self._tell(wire.Diff(shown.seq, [], events=own))

    def _note_secrets(self) -> None:
        self.may_choose = self.may_choose or any(self.live.state.get("revealed", ()))

    @property
    def state(self) -> Map:
        state = self.keyboard.shown.state
        if self.keyboard.is_covered:
            return state | {"private": {}, "legal": None}
        return seen_by(state, self._chosen)

    @property
    def seat(self) -> int | None:
        return self.keyboard.shown.seat

    @property
    def viewer(self) -> Viewer:
        if self.keyboard.is_covered:
            return None
        return self._chosen if self.seat is None else self.seat

    @property
    def still_playing(self) -> list[int]:
        return [seat for seat in self._lives if seat not in self.state.get("left", ())]

    def may(self, *wanted: str) -> bool:
        """Whether the server allows any of these choices to someone at this keyboard."""
        choices = self._choices
        held = [each for seat, each in enumerate(choices.seats) if seat in self._lives]
        held += [choices.anyone, choices.host if self.host_token else []]
        return any(choice in each for each in held for choice in wanted)

    async def choices_known(self) -> None:
        """They arrive just after the change of status that they follow from."""
        await self.live.wait_for(lambda state: state["status"] == self._status_of_choices)

    @property
    def clock(self) -> ClockReading | None:
        """Without a connection it stands still, as the server's does while it is down."""
        return self.live.clock if self.live.connected else self._last_clock

    @property
    def seats(self) -> list[int]:
        return list(self._lives)

    def legal_for(self, seat: int | None) -> list[Any] | None:
        if seat not in self._lives:
            return []
        # A partner's socket may lag, and brings no updates where all seats have the same state.
        state = (self._lives[seat] if self.keyboard.takes_turns else self.live).state
        if not may_act(state, seat):
            return []
        if self.keyboard.has_secrets and seat != self.viewer:
            return []
        legal: list[Any] | None = state["legal"]
        return legal

    def is_away(self, seat: int) -> bool:
        return self.live.online[seat : seat + 1] == [False] and seat not in self._lives

    async def act(self, action: Any, seat: int | None = None) -> None:
        if not self._lives:
            await super().act(action)  # which raises Refusal
        seq = await (self.keyboard.shown if seat is None else self._lives[seat]).act(action)
        for live in self._lives.values():
            await _reaches(live, seq)

    def steer(self, direction: str, seat: int | None = None) -> None:
        if self._steering:
            self._steering[self.seats[0] if seat is None else seat].press(direction)

    def busy(self, seat: int) -> bool:
        return seat in self._steering and self._steering[seat].is_busy

    def queued(self, seat: int) -> str | None:
        return self._steering[seat].queued if seat in self._steering else None

    def unanswered(self, seat: int) -> Sent | None:
        sent = self._steering[seat].sent if seat in self._steering else None
        is_overtaken = sent and self.timing == "turns" and sent.seq != self.keyboard.shown.seq
        return None if is_overtaken else sent

    def round_trip_s(self, seat: int) -> float:
        return self._steering[seat].round_trip_s if seat in self._steering else 0.0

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
        seat = self.mover if self.mover in self.still_playing else None
        seat = next(iter(self.still_playing), self.seat) if seat is None else seat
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

    async def daily_table(self) -> DailyTable:
        return await self.server.client.daily_table(
            self.game, (await self.server.client.room(self.id)).day
        )

    async def abort(self) -> None:
        await self.server.client.abort(self.id, self._own_token("abort"))

    async def rematch(self, *, same_seed: bool = False) -> None:
        """Or, for the host of a simulation, another run."""
        hosting = [self.host_token] if self.host_token and not self.state["seats"] else []
        for token in hosting or self._tokens() or [self._own_token("ask for a rematch")]:
            await self.server.client.rematch(self.id, token, same_seed=same_seed)

    async def drop_rematch(self) -> None:
        await self.server.client.drop_rematch(self.id, self._own_token("decline a rematch"))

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

    async def download(self, kind: DownloadKind) -> str:
        client = self.server.client
        if kind in ("board", "start"):
            return await client.board(self.id, at="now" if kind == "board" else "start")
        fetch = client.log if kind == "log" else client.replay
        if "waiting" not in self.state:
            return await fetch(self.id)
        # With as many of the game's secrets as the user may have.
        if self.state["result"] or "revealed" in self.live.state:
            right = await right_to_see_all(self.server, await client.room(self.id))
            return await fetch(self.id, token=right.token if right else None, seat="all")
        tokens = dict(zip(self.seats, self._tokens(), strict=True))
        return await fetch(
            self.id, token=None if self.keyboard.is_covered else tokens.get(self.seat or 0)
        )

    async def write(self, save_paths: SavePaths) -> None:
        try:
            if save_paths.board:
                write_text(save_paths.board, await self.download("board"))
        finally:  # failing to write one must not cost the other
            if save_paths.log:
                write_text(save_paths.log, await self.download("log"))

    def _own_token(self, purpose: str) -> str:
        if not self._lives:
            raise Refusal(Code.SPECTATOR, f"You are watching, so you cannot {purpose}.")
        return self._tokens()[0]

    def _tokens(self) -> list[str]:
        return [ticket.token for ticket in self.visit.tickets if ticket.token]

    def _refused(self, refusal: Refusal) -> None:
        self._tell(wire.error_for(refusal))
