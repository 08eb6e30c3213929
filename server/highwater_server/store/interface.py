"""What the server needs from a database. A store does not look inside the bytes it is given."""

import datetime
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

import attrs

from highwater_protocol.rest import LobbyQuery


class StoreError(Exception):
    """The store could not do what was asked. The message is fit to show to the host."""


class Damaged(StoreError):
    """What was asked for is there, but cannot be read, and trying again will not help."""


class Space(NamedTuple):
    """In bytes. A database on another machine does not know its disk."""

    used: int
    free: int | None = None
    disk: int | None = None


class Elsewhere(NamedTuple):
    """A lease that another node holds."""

    name: str
    node: str


class HeldElsewhere(Exception):
    """Stops a client's request or hello, so that it can be sent on to the lease's node."""

    def __init__(self, lease: Elsewhere) -> None:
        self.lease = lease


DOCUMENTS = "documents"
"""The one lease that covers all documents."""

AT_ONCE = 0
"""A `wake_at` that stays right whatever happens to the room, since none could be earlier."""

ROOM_BYTES = 512
"""About what a room's rows and index entries take, besides their contents."""

EntryRow: TypeAlias = tuple[str, int, bytes]
"""A room's id, the `seq` that a change led to, and the change."""


@attrs.frozen
class RoomRecord:
    """A room as of `seq`. Its later changes are in the entries after that."""

    id: str
    seq: int
    snapshot: bytes
    game: str
    status: str
    listed: bool
    channel: bool
    listing: bytes

    wake_at: int | None
    """When the room next needs attention, or None while a server has it in memory. The store
    sets those to `AT_ONCE` when it finds that server gone."""

    accounts: tuple[str, ...] = ()
    """Those with a seat in it, while it is not finished."""

    maker: str | None = None
    """Whose `stored_by` the room counts towards. Only a room's first record decides it."""


@attrs.frozen
class Receipt:
    """The reply to a request that carried an `Idempotency-Key`."""

    key: bytes
    reply: bytes
    expires_at: int


DAILY_ROWS, DAILY_DAYS = 20, 30
"""A store keeps the best rows of each game, day and kind of player, for this many days."""


class DailyRow(NamedTuple):
    """It replaces a lower score under the same name. It needs no lease."""

    game: str
    day: str
    bot: int
    name: str
    score: int
    at: int

    @property
    def expired_day(self) -> str:
        """The latest day whose rows go when this one is stored."""
        return str(datetime.date.fromisoformat(self.day) - datetime.timedelta(DAILY_DAYS))


@attrs.define
class Changes:
    """What one commit stores, all or nothing."""

    entries: list[EntryRow] = attrs.Factory(list)
    origins: dict[str, bytes] = attrs.Factory(dict)
    records: dict[str, RoomRecord] = attrs.Factory(dict)
    held: list[str] = attrs.Factory(list)
    """Rooms whose `wake_at` becomes None, and whose records are otherwise as they were."""
    removed: list[str] = attrs.Factory(list)
    receipts: list[Receipt] = attrs.Factory(list)
    documents: dict[str, bytes | None] = attrs.Factory(dict)
    """What is not a room, such as an account, by an ASCII key. None removes one."""
    daily: list[DailyRow] = attrs.Factory(list)
    released: list[str] = attrs.Factory(list)
    """Leases that end with this commit."""

    def rooms(self) -> set[str]:
        return {*self.records, *self.held, *self.removed, *[entry[0] for entry in self.entries]}

    def has(self, room_id: str) -> bool:
        """Whether it changes the room, or ends its lease."""
        groups = self.records, self.held, self.removed, self.released
        return any(room_id in group for group in (*groups, map(itemgetter(0), self.entries)))

    def is_only_entries(self) -> bool:
        """True of nearly every commit under load, so a store has a quick way for it."""
        return bool(self.entries) and not (
            self.records
            or self.held
            or self.removed
            or self.receipts
            or self.documents
            or self.daily
            or self.released
        )


@attrs.frozen
class StoredRoom:
    origin: bytes
    snapshot: bytes
    seq: int
    wake_at: int | None
    left_at: int | None = None
    """When the room's node was last seen, if it failed. Nobody could play from then on."""


@attrs.frozen
class RoomFilter:
    """Each field is named like the one of `RoomRecord` that it must equal. None allows any."""

    id: str | None = None
    game: str | None = None
    status: str | None = None
    listed: bool | None = None

    def chosen(self) -> dict[str, object]:
        return attrs.asdict(self, filter=lambda _, value: value is not None)


class Store(Protocol):
    """Every method may raise `StoreError`.

    Where servers share a store, a commit fails unless this one holds the lease of each room in
    it, and for documents `DOCUMENTS`. A new room's lease comes with its origin.
    """

    opened_at: int
    """The service time of the last commit before this store was opened."""

    salt: bytes
    """Random, and the same for as long as the database lasts, backups included. It keys the
    digests of addresses, and the seeds of the challenges of the day."""

    def require_current(self) -> None:
        """Raises if this server's leases have lapsed, since its memory may then be out of date."""

    async def lease(self, name: str) -> Elsewhere | None:
        """Take a lease, or say who has it. Commits begun under an earlier lease then fail."""

    async def claim(self, room_id: str) -> StoredRoom | Elsewhere | None:
        """Take a room's lease in the same way, if the room exists, and read it."""

    async def commit(self, changes: Changes, now: int) -> None: ...

    async def room(self, room_id: str) -> StoredRoom | None: ...

    async def entries(self, room_id: str, after: int) -> list[bytes]:
        """Some of the room's entries, from `after` + 1 on, in order. Empty when none are left."""

    async def lobby(self, query: LobbyQuery, before: int | None) -> list[tuple[int, bytes]]:
        """Listings with their positions, newest first, from just below the position `before`.

        Up to one more than the query's limit, which shows that there is another page.
        """

    async def due(self, by: int, limit: int) -> list[str]:
        """Rooms whose `wake_at` is no later than `by`, the longest overdue first."""

    async def receipt(self, key: bytes) -> bytes | None: ...

    async def rooms_of(self, account: str, limit: int) -> list[str]:
        """Rooms whose latest record names the account, newest first."""

    async def documents(self, first: str, end: str, limit: int) -> list[tuple[str, bytes]]:
        """Keys and documents from `first` to just below `end`, compared as bytes, highest first."""

    async def daily_rows(self, game: str, day: str) -> list[DailyRow]:
        """The best first, and of equals the earlier."""

    async def all_rooms(
        self, wanted: RoomFilter, before: int | None, limit: int
    ) -> list[tuple[int, bool, bytes]]:
        """Like `lobby`, with the unlisted rooms too: each one's position, `listed` and listing."""

    async def stored_by(self, maker: str) -> int:
        """About how many bytes the maker's rooms take, each as of its latest record."""

    async def space(self) -> Space: ...

    async def shrink(self) -> None:
        """Give back to the disk what removed rooms took. Commits go on meanwhile."""

    async def back_up(self, path: Path) -> None:
        """Write everything as of one moment into a new SQLite data file, while commits go on."""

    async def close(self) -> None: ...
