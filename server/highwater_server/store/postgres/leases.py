"""Which node may write what, and the service time that all nodes share.

A lease names a room, the documents or a request. It has an epoch, which is new each time that it
is taken, and every commit checks the epochs of what it touches. That alone keeps one history: the
timing here only decides how soon a silent node's leases are given up.
"""

import math
import secrets
import time
from typing import NamedTuple

from asyncpg import Record

from highwater_server.store.interface import AT_ONCE, Elsewhere, StoreError
from highwater_server.store.postgres.batcher import Batcher
from highwater_server.store.postgres.database import (
    MIGRATIONS,
    Connection,
    Pool,
    acquired,
    borrowed,
)

RENEWAL_MS = 1000
LEASE_MS = 5000
_MARGIN_MS = 500
"""A node counts its leases as lapsed this long before any other node would."""
_KNOWN_HOLDERS = 50_000

# Service time is the latest that any node has reported, plus what has passed since by the
# database's clock. That part is capped, so an outage or a change of date adds next to nothing.
_REPORT_TIME = f"""
    UPDATE service SET at = clock_timestamp(), now = greatest($2::bigint, now + CASE
        WHEN EXISTS (SELECT FROM nodes WHERE id <> $1) THEN least(
            {RENEWAL_MS * 3 // 2},
            greatest(0, floor(extract(epoch FROM clock_timestamp() - at) * 1000))
        )::bigint ELSE 0 END)
"""
_JOIN = f"""
    WITH reported AS ({_REPORT_TIME} WHERE version = {len(MIGRATIONS)} RETURNING now, version)
    INSERT INTO nodes SELECT $1, now, version FROM reported RETURNING seen_at
"""
_RENEW = f"""
    WITH reported AS ({_REPORT_TIME} WHERE EXISTS (SELECT FROM nodes WHERE id = $1) RETURNING now)
    UPDATE nodes SET seen_at = now FROM reported WHERE id = $1 RETURNING
        now,
        array(SELECT id FROM nodes WHERE id <> $1),
        array(SELECT id FROM nodes WHERE id <> $1 AND seen_at < now - {LEASE_MS})
"""
# One statement, so that no node can freeze halfway through it. Should the evicted node take a
# lease at the same moment, the foreign key fails it, and it is tried again.
_EVICT = f"""
    WITH gone AS (DELETE FROM nodes WHERE id = ANY($1) AND seen_at < $2 RETURNING id, seen_at),
    freed AS (DELETE FROM leases USING gone WHERE node = gone.id RETURNING name, seen_at)
    UPDATE rooms SET wake_at = {AT_ONCE}, left_at = coalesce(left_at, seen_at)
    FROM freed WHERE id = name
"""
# A row for each name that can be leased: its new epoch, or else the holder as of a moment ago.
_TAKE = """
    WITH wanted AS (
        SELECT name, (SELECT node FROM leases WHERE leases.name = asked.name) AS holder
        FROM unnest($1::text[], $2::boolean[]) AS asked (name, is_room)
        WHERE NOT is_room OR (SELECT true FROM rooms WHERE id = name)
    ), taken AS (
        INSERT INTO leases SELECT name, $3::text FROM wanted
        WHERE holder IS NULL OR holder = $3 ORDER BY name
        ON CONFLICT (name) DO UPDATE SET epoch = DEFAULT WHERE leases.node = $3
        RETURNING name, epoch
    ) SELECT name, epoch, holder FROM wanted LEFT JOIN taken USING (name)
"""
_END_OF_TIME = 2**62


class Renewal(NamedTuple):
    now: int
    others: list[str]
    """The other nodes that may hold leases."""
    silent: list[str]
    """Those of them whose leases have lapsed."""


class Leases:
    """One node's. A node that has lost them comes back under another id."""

    def __init__(self, pool: Pool, renewing: Pool) -> None:
        """`renewing` has a connection of its own, so that no queue of reads holds up a renewal."""
        self.node = secrets.token_hex(4)
        self.epochs: dict[str, int] = {}
        self.good_until = math.inf
        """By `time.monotonic`, from the first renewal on."""
        self._pool, self._renewing = pool, renewing
        self._holders: dict[str, str] = {}
        self._taking = Batcher(self._take_all)

    async def join(self) -> int:
        """Returns the service time."""
        if (row := await self._report(_JOIN, 0)) is None:
            raise StoreError("a newer Highwater has just upgraded the database")
        return int(row[0])

    async def renew(self, now: int) -> Renewal:
        asked_at = time.monotonic()
        self.require_current()
        if (row := await self._report(_RENEW, now)) is None:
            self.good_until = asked_at
            raise StoreError("this node was silent for too long, and others have its rooms")
        self.good_until = asked_at + (LEASE_MS - _MARGIN_MS) / 1000
        return Renewal(*row)

    def require_current(self) -> None:
        if time.monotonic() >= self.good_until:
            raise StoreError("this node's leases have lapsed")

    async def evict(self, nodes: list[str], now: int | None = None) -> None:
        """Free the leases of nodes that are silent as of `now`, or that are known to have gone."""
        async with borrowed(self._pool) as db:
            await db.execute(_EVICT, nodes, _END_OF_TIME if now is None else now - LEASE_MS)

    async def leave(self, now: int) -> None:
        await self._report(_RENEW, now)
        await self.evict([self.node])

    async def take(self, name: str, *, is_room: bool) -> bool | Elsewhere:
        """True if it was taken, False for a room that does not exist, or else who has it.

        A lease that is held already gets a new epoch too. That shuts out a commit of this node's
        own that reported failure, but is still on its way.
        """
        self.epochs.pop(name, None)
        while (holder := self._holders.get(name)) is None:
            if (outcome := await self._taking.get((name, is_room))) is None:
                return False
            epoch, holder = outcome
            if epoch is not None:
                self.epochs[name] = epoch
                return True
            if holder not in (None, self.node):
                if len(self._holders) == _KNOWN_HOLDERS:
                    self._holders.clear()
                self._holders[name] = holder
        return Elsewhere(name, holder)

    async def begin_and_end(self, db: Connection, new_rooms: list[str], ending: list[str]) -> None:
        """Within a commit that has checked the epochs of those that end."""
        if new_rooms:
            sql = "INSERT INTO leases SELECT unnest($1::text[]), $2::text RETURNING name, epoch"
            for name, epoch in await db.fetch(sql, new_rooms, self.node):
                if name not in ending:
                    self.epochs[name] = epoch
        if ending:
            await db.execute("DELETE FROM leases WHERE name = ANY($1)", ending)

    def forget_holder(self, name: str) -> None:
        """Ask the database next time who holds this lease."""
        self._holders.pop(name, None)

    def forget_node(self, node: str) -> None:
        self._holders = {name: each for name, each in self._holders.items() if each != node}

    async def _report(self, sql: str, now: int) -> Record | None:
        async with acquired(self._renewing) as db:
            return await db.fetchrow(sql, self.node, now)

    async def _take_all(
        self, asked: list[tuple[str, bool]]
    ) -> dict[tuple[str, bool], tuple[int | None, str | None]]:
        is_room = dict(asked)
        async with borrowed(self._pool) as db:
            rows = await db.fetch(_TAKE, list(is_room), list(is_room.values()), self.node)
        return {(name, is_room[name]): (epoch, holder) for name, epoch, holder in rows}
