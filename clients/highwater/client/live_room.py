"""`LiveRoom`: a mirror of one room that stays current through lost connections."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import Any, Self, TypeAlias

import attrs

from highwater.client.network import Outage, Patience, Unreachable, under_a_clock
from highwater.client.room_socket import RoomSocket
from highwater.client.transport import Http
from highwater_protocol import messages as wire
from highwater_protocol.codec import pack
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.ops import BadOp, apply_ops
from highwater_protocol.rest import ClockReading, Timing
from highwater_protocol.values import Map, check_value

_CHAT_LINES = 100
# Well under the server's limit: a larger frame closes the socket, and would be resent for ever.
_MAX_ACTION_BYTES = 8192


@attrs.frozen
class Connection:
    """The socket came up or went down. With a `failure`, the room has ended for this client."""

    connected: bool
    failure: Refusal | None = None


Update: TypeAlias = (
    wire.Snapshot | wire.Diff | wire.Presence | wire.Chat | wire.Error | wire.Choices | Connection
)


class LiveRoom:
    """Made by `Client.connect`. `state` is changed in place: copy what you want to keep."""

    game: str
    seq: int
    state: Map
    seat: int | None
    options: Map
    custom: bool
    timing: Timing
    owned: bool
    online: list[bool]
    watchers: int
    chat: list[Map]

    def __init__(self, http: Http, room_id: str, hello: wire.Hello) -> None:
        self.id = room_id
        self.connected = False
        self.failure: Refusal | None = None
        self._http = http
        self._hello = hello
        self._haste = under_a_clock(http.patience)
        self._socket: RoomSocket | None = None
        self._listeners: list[Callable[[Update], object]] = []
        self._last_id = 0
        self._unanswered: tuple[wire.Act, asyncio.Future[int | Refusal]] | None = None
        self._syncing = False
        self._wants_choices = False
        self._clock: ClockReading | None = None
        self._turn_began = 0.0

    async def __aenter__(self) -> Self:
        self._follower = asyncio.create_task(self._follow())
        try:
            await self._until(lambda: self.connected)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._follower.cancel()
        await asyncio.wait([self._follower])

    @property
    def url(self) -> str:
        """The room's page, by the address that this client uses."""
        return f"{self._http.server}/r/{self.id}"

    @property
    def my_turn(self) -> bool:
        return self.seat is not None and self.state["turn"] == self.seat

    @property
    def clock(self) -> ClockReading | None:
        """The clock now, counted on a monotonic timer and so not on this machine's date."""
        if self._clock is None or not (self._clock.running or self._clock.show_up_ms):
            return self._clock
        if self.state["status"] != "playing":
            return ClockReading(self._clock.move_ms, self._clock.bank_ms, 0, running=False)
        elapsed_ms = int((time.monotonic() - self._turn_began) * 1000)
        if not self._clock.running:
            return attrs.evolve(self._clock, waited_ms=elapsed_ms)
        return attrs.evolve(self._clock, elapsed_ms=elapsed_ms)

    async def act(self, action: Any, *, if_seq: int | None = None) -> int:
        """Apply an action exactly once, whatever the network does, and return the room's `seq`.

        Raises `Refusal` if it was not applied. Calls made together are sent one after another.
        """
        check_value(action)
        if len(pack(action)) > _MAX_ACTION_BYTES:
            raise Refusal(Code.TOO_LARGE, f"an action may take {_MAX_ACTION_BYTES} bytes at most")
        while self._unanswered is not None:
            await asyncio.shield(self._unanswered[1])
        if self.failure is not None:
            raise self.failure
        act = wire.Act(self._last_id + 1, action, if_seq)
        answer: asyncio.Future[int | Refusal] = asyncio.get_running_loop().create_future()
        self._unanswered = act, answer
        if self.connected:
            await self._send(act)
        # Shielded: once sent, the action must be followed to its answer, or later ids are wrong.
        outcome = await asyncio.shield(answer)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    async def say(self, text: str) -> None:
        """Send a chat line. If the server refuses it, listeners get an `Error`."""
        if not self.connected:
            raise self.failure or Unreachable(self._http.server, "reconnecting")
        check_value(text)
        await self._send(wire.Say(text))

    async def _follow_choices(self) -> wire.Choices:
        """What may be done here besides playing. From now on, listeners get each change to it."""
        answers: list[Update] = []

        def note(update: Update) -> None:
            if isinstance(update, wire.Choices | wire.Error):
                answers.append(update)

        stop = self.listen(note)
        try:
            self._wants_choices = True
            await self._send(wire.AskChoices())
            await self._until(lambda: answers)
        finally:
            stop()
        # A server of the first release does not know the question.
        return answers[-1] if isinstance(answers[-1], wire.Choices) else wire.Choices()

    def listen(self, listener: Callable[[Update], object]) -> Callable[[], None]:
        """Call `listener` just after each update is applied. Returns the way to stop."""
        self._listeners = [*self._listeners, listener]

        def stop() -> None:
            self._listeners = [other for other in self._listeners if other is not listener]

        return stop

    async def updates(self) -> AsyncIterator[Update]:
        """Every update from now on. `state` may be further on than the update just yielded."""
        queue: asyncio.Queue[Update] = asyncio.Queue()
        stop = self.listen(queue.put_nowait)
        try:
            while self.failure is None or not queue.empty():
                yield await queue.get()
            raise self.failure
        finally:
            stop()

    async def wait_for(self, condition: Callable[[Map], object]) -> Map:
        """Wait until the state meets a condition, and return the state."""
        await self._until(lambda: condition(self.state))
        return self.state

    async def _until(self, condition: Callable[[], object]) -> None:
        changed = asyncio.Event()
        stop = self.listen(lambda _: changed.set())
        try:
            while not condition():
                if self.failure is not None:
                    raise self.failure
                await changed.wait()
                changed.clear()
        finally:
            stop()

    async def _follow(self) -> None:
        failure = Refusal("closed", "this room's connection has been closed")
        try:
            outage, has_entered = Outage(self._http.patience), False
            while True:
                try:
                    await self._follow_one_socket()
                    outage.end()
                    has_entered = True
                except Unreachable:
                    # Once inside a room, a client waits for its server however long that takes.
                    if not has_entered and (outage.is_too_long or not self._http.was_reached):
                        raise
                await outage.pause(self._patience())
        except Refusal as refusal:
            failure = refusal
        finally:
            self.connected, self.failure = False, failure
            self._answer(failure)
            self._tell(Connection(False, failure))

    async def _follow_one_socket(self) -> None:
        """Raises `Unreachable` unless it gets as far as a snapshot."""
        async with RoomSocket.open(self._http, self.id, self._hello, self._patience()) as socket:
            self._socket = socket
            async with contextlib.aclosing(socket.messages(self._silence_s)) as received:
                async for message in received:
                    await self._receive(message)
            if not self.connected:
                raise Unreachable(self._http.server, "it keeps closing the connection")
            self.connected = False
            self._tell(Connection(False))

    def _patience(self) -> Patience:
        is_timed = self._clock and self.seat is not None and self.state["status"] == "playing"
        return self._haste if is_timed else self._http.patience

    def _silence_s(self) -> float:
        awaits_snapshot = self._syncing or not self.connected  # which takes long on a slow link
        return (self._http.patience if awaits_snapshot else self._patience()).silence_s

    async def _receive(self, message: wire.ServerMessage) -> None:
        match message:
            case wire.Diff():
                await self._apply(message)
            case wire.Snapshot():
                await self._adopt(message)
            case wire.Ack() if self._awaits(message.id):
                self._applied(message.id, self.seq)
            case wire.Error() if self._awaits(message.id):
                if message.last_id is not None:
                    self._last_id = message.last_id
                self._answer(message.refusal())
            case wire.Error(id=None):  # with an id, it answers an action that is settled
                self._tell(message)
            case wire.Choices():
                self._tell(message)
            case wire.Presence():
                self.online, self.watchers = message.online, message.watchers
                self._tell(message)
            case wire.Chat():
                self.chat = [*self.chat, attrs.asdict(message)][-_CHAT_LINES:]
                self._tell(message)

    async def _adopt(self, snapshot: wire.Snapshot) -> None:
        self.game, self.seq, self.state = snapshot.game, snapshot.seq, snapshot.state
        self.seat, self._last_id = snapshot.seat, snapshot.last_id or 0
        self.options, self.custom, self.timing = snapshot.options, snapshot.custom, snapshot.timing
        self.online, self.watchers, self.chat = snapshot.online, snapshot.watchers, snapshot.chat
        self.owned = snapshot.owned
        self._set_clock(snapshot.clock)
        is_new_socket, was_asked_for = not self.connected, self._syncing
        self.connected, self._syncing = True, False
        self._tell(snapshot)
        if is_new_socket:
            self._tell(Connection(True))
        if self._wants_choices:
            await self._send(wire.AskChoices())
        # Send again what an old socket may have lost, or what a missed diff answered: the server
        # knows whether it was applied. Anything else has its answer still to come, also after a
        # snapshot that the server sent by itself, and a second answer could meet a later action.
        act = self._unanswered and self._unanswered[0]
        if act and (is_new_socket or (was_asked_for and act.id <= self._last_id)):
            await self._send(act)

    async def _apply(self, diff: wire.Diff) -> None:
        if self._syncing or not self.connected:
            return
        is_news = diff.seq > self.seq
        if is_news:
            try:
                self._advance(diff)
            except BadOp:
                self._syncing = True
                await self._send(wire.Sync())
                return
        if diff.by and diff.by[0] == self.seat and diff.by[1] is not None:
            self._applied(diff.by[1], diff.seq)
        if is_news:
            self._tell(diff)

    def _advance(self, diff: wire.Diff) -> None:
        turn = self.state.get("turn")
        if diff.seq != self.seq + 1:
            raise BadOp("a diff is missing")
        apply_ops(self.state, diff.ops)
        self.seq = diff.seq
        if diff.clock is not None:
            self._set_clock(diff.clock)
        elif diff.by is not None or self.state.get("turn") != turn:
            self._turn_began = time.monotonic()

    def _set_clock(self, clock: ClockReading | None) -> None:
        self._clock = clock
        elapsed_ms = clock.elapsed_ms + clock.waited_ms if clock else 0
        self._turn_began = time.monotonic() - elapsed_ms / 1000

    def _awaits(self, act_id: int | None) -> bool:
        return self._unanswered is not None and self._unanswered[0].id == act_id

    def _applied(self, act_id: int, seq: int) -> None:
        self._last_id = max(self._last_id, act_id)
        if self._awaits(act_id):
            self._answer(seq)

    def _answer(self, outcome: int | Refusal) -> None:
        if self._unanswered is not None:
            self._unanswered[1].set_result(outcome)
            self._unanswered = None

    async def _send(self, message: wire.ClientMessage) -> None:
        if self._socket is not None:
            await self._socket.send(message)

    def _tell(self, update: Update) -> None:
        for listener in self._listeners:
            try:
                listener(update)
            except Exception as error:  # one listener's fault must not stop the mirror
                context = {"message": "a room listener failed", "exception": error}
                asyncio.get_running_loop().call_exception_handler(context)
