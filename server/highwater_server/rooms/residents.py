"""The rooms in memory, and each address's share of the space for them."""

from collections import defaultdict

from highwater_games.engine.setup import RoomSetup
from highwater_protocol.errors import Code, Refusal
from highwater_server.rooms.room import Room
from highwater_server.settings import Limits

_TIMES_THE_REST = 4
"""An owner may hold this many times what it leaves free: alone, four fifths of the space."""


class _Space:
    def __init__(self, size: int) -> None:
        self.size, self.used = size, 0
        self.by_owner: defaultdict[str | None, dict[Room, None]] = defaultdict(dict)


class Residents:
    """Arranged games have a space of their own, which the ladder and the tournaments share."""

    def __init__(self, limits: Limits, *, shared: bool) -> None:
        self.rooms: dict[str, Room] = {}
        self._shared = shared
        self._open, self._arena = _Space(limits.rooms_in_memory), _Space(limits.arranged_in_memory)

    def add(self, room: Room) -> None:
        space, owner = self._place_of(room.setup)
        self.rooms[room.id] = room
        space.by_owner[owner][room] = None
        space.used += 1

    def remove(self, room: Room) -> None:
        space, owner = self._place_of(room.setup)
        del self.rooms[room.id], space.by_owner[owner][room]
        space.used -= 1
        if not space.by_owner[owner]:
            del space.by_owner[owner]

    def make_space(self, setup: RoomSetup, idle_until: int) -> None:
        """Make sure that one more room like this fits, by parking an idle one if need be."""
        space, owner = self._place_of(setup)
        own, free = space.by_owner.get(owner, {}), space.size - space.used
        is_limited = self._shared and owner is not None
        if free > 0 and not (is_limited and len(own) >= _TIMES_THE_REST * free):
            return
        has_its_share = is_limited and len(own) >= _TIMES_THE_REST * (space.size - len(own))
        for rooms in [own] if has_its_share else [own, *space.by_owner.values()]:
            if idle := next((room for room in rooms if room.is_idle(idle_until)), None):
                idle.park()
                return
        who = "this address" if free > 0 or has_its_share else "this server"
        message = f"{who} has as many rooms in use as are allowed; try again shortly"
        raise Refusal(Code.RATE_LIMITED, message, retry_after=10)

    def _place_of(self, setup: RoomSetup) -> tuple[_Space, str | None]:
        if setup.event is None:
            return self._open, setup.maker
        return self._arena, setup.maker or setup.event
