"""A room as a game's view sees it, the same whether it is live or replayed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from highwater.client.known_server import KnownServer
from highwater.client.live_room import Update
from highwater.terminal.steering import Sent
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.rest import ClockReading, Timing, Viewer
from highwater_protocol.states import may_act, waiting_in
from highwater_protocol.values import Map, printable


class Room(ABC):
    """`state` is always the latest, and is changed in place. A replay is a spectator's room."""

    id: str
    game: str
    options: Map
    timing: Timing
    owned = False

    server: KnownServer | None = None
    """Has the `client` and the `keyring`. None in a replay."""

    token: str | None = None
    host_token: str | None = None

    may_choose = False
    """Everyone's secrets are here, so `choose` can show any viewer's state."""

    _chosen: Viewer = None

    def __init__(self) -> None:
        self._listeners: list[Callable[[Update], object]] = []

    @property
    @abstractmethod
    def state(self) -> Map: ...

    @property
    @abstractmethod
    def clock(self) -> ClockReading | None: ...

    @property
    def seats(self) -> list[int]:
        """The seats played from this keyboard: none, one, or two that share it."""
        return []

    @property
    def seat(self) -> int | None:
        return next(iter(self.seats), None)

    @property
    def viewer(self) -> Viewer:
        """Whose secrets `state` shows: a seat's in `private`, or "all" in `revealed`."""
        return self._chosen

    def choose(self, viewer: Viewer) -> None:
        seats = len(self.state["seats"])
        if isinstance(viewer, int) and viewer >= seats:
            raise bad_request(f"the players of this game are numbered from 1 to {seats}")
        self._chosen = viewer

    @property
    def mover(self) -> int | None:
        """The seat that an action typed here is for."""
        return next((s for s in (self.seat, *self.seats) if may_act(self.state, s)), self.seat)

    @property
    def waiting(self) -> list[int]:
        """The seats that must act."""
        return waiting_in(self.state)

    def legal_for(self, seat: int | None) -> list[Any] | None:
        """What a seat played here may send: nothing while it may not act, None if not listed."""
        return []

    def name_of(self, seat: int) -> str:
        seats = self.state["seats"]
        taken = seats[seat] if 0 <= seat < len(seats) else None
        if not taken:
            return f"Seat {seat + 1}"
        has_namesake = sum(other["name"] == taken["name"] for other in seats if other) > 1
        number = f" ({seat + 1})" if has_namesake else ""
        return printable(taken["name"]) + number

    def is_away(self, seat: int) -> bool:
        return False

    async def act(self, action: Any, seat: int | None = None) -> None:
        """Send an action, and return once `state` shows it. Raises `Refusal` if it is refused."""
        raise Refusal(Code.SPECTATOR, "You are watching, so you cannot act.")

    async def act_on_leaving(self, action: Any) -> None:
        """Send a view's `leaving_action`, if there is one and the user still plays here."""
        if action is None or self.seat is None or self.state["result"]:
            return
        try:
            await self.act(action)
        except Refusal as refusal:
            # Another player acted first, or the seat has moved to another device.
            if refusal.code not in (Code.ILLEGAL_ACTION, Code.BAD_TOKEN, Code.REPLACED):
                raise

    def steer(self, direction: str, seat: int | None = None) -> None:
        """For a key that may be held down: queues one move, drops illegal ones, never raises."""
        return

    def busy(self, seat: int) -> bool:
        """Whether a move that `steer` took for this seat is still waiting, or on its way."""
        return False

    def queued(self, seat: int) -> str | None:
        """The direction that `steer` holds for this seat's next turn."""
        return None

    def unanswered(self, seat: int) -> Sent | None:
        """The move that `steer` has sent for this seat, and that `state` does not show yet."""
        return None

    def round_trip_s(self, seat: int) -> float:
        """How long this seat's last few moves took to be answered."""
        return 0.0

    def listen(self, listener: Callable[[Update], object]) -> None:
        """Call `listener` just after each update is applied. A `Snapshot` means a jump."""
        self._listeners.append(listener)

    def _tell(self, update: Update) -> None:
        for listener in self._listeners:
            listener(update)
