"""Whose budgets a tournament's rooms use, and removing them some time after the tournament."""

import attrs

from highwater_protocol.errors import Code, Refusal
from highwater_server.arena.documents import Collection, Documents
from highwater_server.rooms.hub import Hub
from highwater_server.store.interface import Elsewhere


@attrs.frozen
class RoomsOwner:
    maker: str | None = None
    deleted_at: int | None = None
    rooms: list[str] = attrs.Factory(list)
    """Those that the deleted tournament has left."""


class TournamentRooms(Collection[RoomsOwner]):
    """By tournament. Apart from its record, which a node of the first release must still read."""

    def __init__(self, documents: Documents, hub: Hub) -> None:
        super().__init__(documents, "rooms-of/", RoomsOwner)
        self._hub = hub

    def maker_of(self, event: str) -> str | None:
        return self.stored.get(event, RoomsOwner()).maker

    def charge(self, tournament_id: str, maker: str) -> None:
        self.put(tournament_id, RoomsOwner(maker))

    def disown(self, tournament_id: str, rooms: list[str]) -> None:
        left = RoomsOwner(deleted_at=self._hub.clock.now(), rooms=rooms)
        self.put(tournament_id, left if rooms else None)

    def discard(self, room_id: str) -> None:
        """Have any finished room removed at the next expiry."""
        long_ago = self._hub.clock.now() - self._hub.limits.finished_s * 1000
        self.put(f"room/{room_id}", RoomsOwner(deleted_at=long_ago, rooms=[room_id]))

    async def expire(self) -> None:
        """Remove what was disowned as long ago as any finished room is kept."""
        by = self._hub.clock.now() - self._hub.limits.finished_s * 1000
        for tournament_id, owner in list(self.stored.items()):
            if owner.deleted_at is not None and owner.deleted_at <= by:
                left = [room_id for room_id in owner.rooms if not await self._remove(room_id)]
                async with self._documents.writing():
                    self.put(tournament_id, attrs.evolve(owner, rooms=left) if left else None)

    async def _remove(self, room_id: str) -> bool:
        """Returns whether it is gone. One that is in use waits for the next time."""
        try:
            room = await self._hub.locate(room_id)
            if isinstance(room, Elsewhere) or room.engine.progress.status != "finished":
                return False
            room.remove()
            await room.outbox.saved()
        except Refusal as refusal:
            return refusal.code == Code.NO_SUCH_ROOM
        return True
