"""Who is shown whose secrets: a watcher's choice of view, and two players at one keyboard."""

import attrs

from highwater.client.known_server import KnownServer
from highwater.client.live_room import LiveRoom
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import RoomView, Viewer
from highwater_protocol.states import waiting_in
from highwater_protocol.values import Map

OPEN_VIEWING = "Open viewing: anyone can see every player's secrets."


@attrs.frozen
class Right:
    """What lets a watcher see all of a game with secrets. Only an organiser needs a token."""

    token: str | None = None


async def right_to_see_all(server: KnownServer, room: RoomView) -> Right | None:
    if "waiting" not in room.state:
        return None
    if room.state["status"] == "finished" or room.state.get("open_viewing"):
        return Right()
    if room.event is None or (key := server.account_key) is None:
        return None
    try:
        await server.client.room(room.id, token=key, seat="all")
    except Refusal as refusal:
        if refusal.code != Code.BAD_TOKEN:
            raise
        return None
    return Right(key)


def seen_by(state: Map, viewer: Viewer) -> Map:
    """A state that shows everything, narrowed to one viewer. Any other is left as it is."""
    if viewer == "all" or "revealed" not in state:
        return state
    seen = state.copy()
    revealed = seen.pop("revealed")
    return seen if viewer is None else seen | {"private": revealed[viewer]}


def is_for(event: Map, viewer: Viewer) -> bool:
    return "private_to" not in event or viewer == "all" or viewer in event["private_to"]


class SharedKeyboard:
    """Which of the seats played here is shown, in a game with a state for each seat."""

    def __init__(self, lives: list[LiveRoom], *, covers: bool) -> None:
        self.shown = lives[0]
        self.is_covered = False
        """The shown seat's secrets are hidden until its player asks for them."""
        self.has_secrets = False
        """Stays set, so that an empty hand does not give itself away."""
        self.covers = covers
        self._lives = lives
        self.follow()

    @property
    def takes_turns(self) -> bool:
        return len(self._lives) > 1 and "waiting" in self.shown.state

    def follow(self) -> None:
        """Move on to a seat that must act, if the shown one need not."""
        if not self.takes_turns:
            return
        before, had_secrets = self.shown, self.has_secrets
        self.has_secrets |= any(live.state.get("private") for live in self._lives)
        waiting = waiting_in(before.state)
        if before.seat not in waiting:
            # Only between equal states, so that no event is shown twice or missed.
            ready = (x for x in self._lives if x.seat in waiting and x.seq == before.seq)
            self.shown = next(ready, before)
        if self.has_secrets and (self.shown is not before or not had_secrets):
            self.is_covered = self.covers and before.state["status"] == "playing"
