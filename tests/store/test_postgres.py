"""What only a shared store does: leases, epochs and one service time."""

import asyncio

import asyncpg
import pytest

from highwater_server.store.interface import AT_ONCE, DOCUMENTS, Changes, Elsewhere, StoreError
from highwater_server.store.postgres import database as postgres_database
from highwater_server.store.postgres.database import MIGRATIONS, migrate, open_pool, translating
from highwater_server.store.postgres.leases import LEASE_MS
from highwater_server.store.postgres.store import _CHECK_AND_APPEND, PostgresStore
from tests.store.changes import all_entries, moves, opening, record, texts
from tests.support.relay import Relay
from tests.support.services import lasting_port
from tests.support.wire import PATIENCE_S


@pytest.fixture
async def nodes(open_postgres):
    async with open_postgres() as first, open_postgres() as second:
        yield first, second


async def outlive(survivor, now):
    renewal = await survivor.leases.renew(now)
    await survivor.leases.evict(renewal.silent, renewal.now)
    return renewal.silent


async def test_a_room_has_one_holder_until_it_is_released(nodes):
    first, second = nodes
    await first.commit(opening("A"), 0)
    assert await second.claim("A") == Elsewhere("A", first.leases.node)
    with pytest.raises(StoreError, match="lease"):
        await second.commit(moves("A", 1), 0)
    await first.commit(Changes(records={"A": record("A", wake_at=5)}), 0)
    assert (await first.due(9, 9), await second.due(9, 9)) == (["A"], [])
    await first.commit(Changes(released=["A"]), 0)
    assert await second.due(9, 9) == ["A"]
    assert (await second.claim("A")).left_at is None
    await second.commit(moves("A", 1), 0)


async def test_of_those_who_claim_together_one_wins(open_postgres):
    rooms = [f"R{number}" for number in range(20)]
    async with open_postgres() as maker:
        await maker.commit(opening(*rooms), 0)
    async with open_postgres() as first, open_postgres() as second:
        claims = [store.claim(room) for room in rooms for store in (first, second)]
        outcomes = await asyncio.gather(*claims)
        assert sum(isinstance(outcome, Elsewhere) for outcome in outcomes) == len(rooms)
        assert sorted([*first.leases.epochs, *second.leases.epochs]) == sorted(rooms)


async def test_a_silent_nodes_writes_are_refused_once_it_is_evicted(nodes):
    old, new = nodes
    await old.lease(DOCUMENTS)
    await old.commit(opening("A"), 0)
    await old.commit(moves("A", 1), 0)
    seen_at = (await old.leases.renew(10_000)).now
    assert await outlive(new, seen_at + LEASE_MS // 2) == []
    assert await outlive(new, seen_at + LEASE_MS + 1) == [old.leases.node]
    assert await new.due(0, 9) == ["A"]
    assert (await new.claim("A")).left_at == seen_at
    late = moves("A", 2), moves("A", 2, snapshot=True), opening("B"), Changes(removed=["A"])
    for changes in (*late, Changes(documents={"key": b"late"})):
        with pytest.raises(StoreError):
            await old.commit(changes, 0)
    with pytest.raises(StoreError, match="silent for too long"):
        await old.leases.renew(10**9)
    assert (await new.leases.renew(0)).now < 10**6
    assert await all_entries(new, "A") == texts("A", 1, 1)
    assert (await new.room("B"), await new.documents("a", "z", 9)) == (None, [])
    await new.commit(moves("A", 2, snapshot=True), 0)
    assert (await new.room("A")).left_at is None


async def test_claiming_again_shuts_out_a_commit_that_was_on_its_way(nodes):
    store, _ = nodes
    await store.commit(opening("A"), 0)
    earlier = store.leases.epochs.copy()
    await store.claim("A")
    store.leases.epochs = earlier
    with pytest.raises(StoreError, match="lease"):
        await store.commit(moves("A", 1), 0)


async def test_a_change_of_the_databases_date_hardly_moves_service_time(nodes, database):
    store, _ = nodes
    start = (await store.leases.renew(60_000)).now
    db = await asyncpg.connect(database)
    for shift in ("- interval '1 day'", "+ interval '1 day'"):
        await db.execute(f"UPDATE highwater.service SET at = at {shift}")
        assert start <= (await store.leases.renew(0)).now <= start + 1500
    await db.close()


async def test_nodes_that_start_together_make_the_schema_once(database):
    stores = await asyncio.gather(*(PostgresStore.open(database) for _ in range(3)))
    assert len((await stores[0].leases.renew(0)).others) == 2
    await asyncio.gather(*(store.close() for store in stores))


async def test_a_migration_is_whole_or_nothing_and_a_newer_schema_is_refused(
    open_postgres, database
):
    async with open_postgres() as store:
        await store.commit(opening("A"), 0)
    added = "ALTER TABLE rooms ADD colour text"
    async with await open_pool(database, 1) as pool, pool.acquire() as db:
        with pytest.raises(asyncpg.PostgresError):
            await migrate(db, [*MIGRATIONS, added, "nonsense"])
        await (await PostgresStore.open(database)).close()
        await migrate(db, [*MIGRATIONS, added])
        assert tuple(await db.fetchrow("SELECT id, colour FROM rooms")) == ("A", None)
    with pytest.raises(StoreError, match="newer Highwater"):
        await PostgresStore.open(database)


async def test_a_database_that_cannot_be_used_is_named_without_its_password(database):
    with pytest.raises(StoreError, match=r"127.0.0.1:\d+/games: nothing is listening") as error:
        await PostgresStore.open(f"postgresql://host:hunter2@127.0.0.1:{lasting_port()}/games")
    assert "hunter2" not in str(error.value)
    with pytest.raises(StoreError, match="does not exist"):
        await PostgresStore.open(f"{database}_missing")


async def test_a_connection_that_goes_silent_is_given_up(postgres, database, monkeypatch):
    async with Relay(postgres.port) as relay:
        place = relay.url.removeprefix("http://")
        store = await PostgresStore.open(database.replace(f"127.0.0.1:{postgres.port}", place))
        await store.commit(opening("A"), 0)
        await store.claim("A")
        relay.stall()
        with monkeypatch.context() as hurried:
            hurried.setattr(postgres_database, "_SILENT_S", 0.05)
            for step in (store.commit(moves("A", 1), 0), store.claim("A")):
                with pytest.raises(StoreError, match="does not answer"):
                    await asyncio.wait_for(step, PATIENCE_S)
        await store.claim("A")
        await store.commit(moves("A", 1), 0)
        store.abort()


async def test_a_plan_made_for_a_small_table_does_not_read_all_of_it(nodes):
    store, _ = nodes
    await store.commit(opening("A"), 0)
    async with store._writer.acquire() as db:
        await db.execute("ANALYZE leases")
        plan = await db.fetch(f"EXPLAIN {_CHECK_AND_APPEND}", ["A"], [1], [], [], [])
    [scan] = [line for (line,) in plan if " on leases" in line]
    assert "Index Scan" in scan


async def test_a_migration_shuts_out_the_nodes_that_are_running(nodes, database):
    old, _ = nodes
    await old.commit(opening("A"), 0)
    async with await open_pool(database, 1) as pool, pool.acquire() as db:
        await migrate(db, [*MIGRATIONS, "SELECT"])
        assert await db.fetchval("SELECT wake_at = $1 AND left_at >= 0 FROM rooms", AT_ONCE)
        for refused in (
            lambda: old.commit(Changes(released=["A"]), 0),
            lambda: old.commit(opening("B"), 0),
            lambda: old.leases.renew(0),
            lambda: old.leases.join(),
        ):
            with pytest.raises(StoreError):
                await refused()
        with pytest.raises(asyncpg.NotNullViolationError):
            await db.execute("INSERT INTO nodes SELECT 'as the first release joins', 0")


@pytest.mark.parametrize("ending", ["given up", "reset"])
@pytest.mark.parametrize("step", ["read", "claim", "commit", "renew"])
def test_a_connection_that_ends_within_a_query_is_an_outage(database, monkeypatch, step, ending):
    uvloop = pytest.importorskip("uvloop", reason="only its closed transports raise on a write")
    prepare = asyncpg.Connection._get_statement
    cause = {"given up": "connection was lost", "reset": "closed in the middle"}[ending]

    async def prepare_then_end(db, *arguments, **options):
        """No public call runs between the two round trips of a query."""
        statement = await prepare(db, *arguments, **options)
        db.terminate() if ending == "given up" else db._transport.abort()
        return statement

    async def attempt():
        store = await PostgresStore.open(database)
        steps = {
            "read": lambda: store.documents("a", "b", 1),
            "claim": lambda: store.claim("A"),
            "commit": lambda: store.commit(moves("A", 1), 0),
            "renew": lambda: store.leases.renew(0),
        }
        monkeypatch.setattr(asyncpg.Connection, "_get_statement", prepare_then_end)
        with pytest.raises(StoreError, match=cause), translating(database):
            await steps[step]()
        store.abort()

    uvloop.run(attempt())


def test_a_connection_that_is_reset_as_it_opens_is_an_outage(database):
    uvloop = pytest.importorskip("uvloop", reason="only its closed transports raise on a write")

    class ResettingLoop(uvloop.Loop):
        async def create_connection(self, *arguments, **options):
            transport, protocol = await super().create_connection(*arguments, **options)
            transport.abort()
            await asyncio.sleep(0)
            return transport, protocol

        def default_exception_handler(self, context):
            """asyncpg leaves a failed future unread, which would be logged in some later test."""

    with pytest.raises(StoreError, match="connection was lost"):
        uvloop.run(PostgresStore.open(database), loop_factory=ResettingLoop)
