"""Backing up either store, and putting the backup into either."""

import asyncio
import contextlib
import itertools
import random

import asyncpg
import pytest

from highwater_protocol.rest import LobbyQuery
from highwater_server.store.backups import contents_of
from highwater_server.store.interface import (
    AT_ONCE,
    DOCUMENTS,
    Changes,
    DailyRow,
    Receipt,
    RoomFilter,
    StoreError,
)
from highwater_server.store.postgres import transfer as postgres_transfer
from highwater_server.store.postgres.store import PostgresStore
from highwater_server.store.sqlite.file import FILE_NAME
from highwater_server.store.sqlite.store import SqliteStore
from tests.store.changes import all_entries, moves, opening, run_sql, texts


async def fill(store):
    """Some of everything. Room Z has entries after its snapshot, which SQLite has in its tail."""
    await store.lease(DOCUMENTS)
    await store.commit(opening("Z", accounts=("first",)), 1)
    await store.commit(opening("gone", "A", wake_at=77), 2)
    await store.commit(opening("hidden", listed=False, status="waiting"), 3)
    await store.commit(moves("hidden", 1, 450, snapshot=True), 4)
    more = Changes(removed=["gone"], documents={"account/1": b"one"})
    more.receipts.append(Receipt(b"key", b"reply", 10**9))
    more.daily.append(DailyRow("game", "2030-01-01", 0, "Ann", 7, 5))
    await store.commit(more, 5)
    await store.commit(moves("Z", 1, 3), 600_000)


async def put(file, target):
    async with contents_of(file) as contents:
        if isinstance(target, str):
            await postgres_transfer.load(target, contents)
        else:
            contents.restore_into(target)


@contextlib.asynccontextmanager
async def opened(target):
    store = await PostgresStore.open(target) if isinstance(target, str) else SqliteStore(target)
    try:
        yield store
    finally:
        await store.close()


@pytest.fixture(params=["folder", "database"])
def target(request, tmp_path):
    if request.param == "folder":
        return tmp_path / "target"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def backup(open_sqlite, tmp_path):
    async with open_sqlite() as store:
        await fill(store)
        await store.back_up(tmp_path / "backup")
    return tmp_path / "backup"


async def test_everything_comes_back(open_store, target, tmp_path):
    async with open_store() as store:
        await fill(store)
        rooms, salt = await store.all_rooms(RoomFilter(), None, 10), store.salt
        await store.back_up(tmp_path / "backup")
    await put(tmp_path / "backup", target)
    assert [path.name for path in tmp_path.glob("backup*")] == ["backup"]
    async with opened(target) as store:
        assert store.salt == salt
        assert [row.name for row in await store.daily_rows("game", "2030-01-01")] == ["Ann"]
        assert 600_000 <= store.opened_at < 700_000
        assert await store.all_rooms(RoomFilter(), None, 10) == rooms
        assert await all_entries(store, "Z") == texts("Z", 1, 3)
        assert await all_entries(store, "hidden") == texts("hidden", 1, 450)
        held, parked = await store.room("Z"), await store.room("A")
        assert (held.origin, held.snapshot, held.seq) == (b"Z began", b"Z at 0", 0)
        assert (held.wake_at, parked.wake_at) == (AT_ONCE, 77)
        assert await store.rooms_of("first", 10) == ["Z"]
        assert await store.receipt(b"key") == b"reply"
        assert await store.documents("", "~", 10) == [("account/1", b"one")]
        await store.commit(opening("new"), 700_000)
        lobby = await store.lobby(LobbyQuery(), None)
        assert [listing for _, listing in lobby] == [b"new", b"A", b"Z"]


async def test_a_backup_is_of_one_moment_while_commits_go_on(open_store, tmp_path):
    async with open_store() as store:
        bulk = opening(*map(str, range(300)))
        bulk.origins = {room: random.randbytes(8000) for room in bulk.origins}
        await store.commit(bulk, 1)
        backing_up = asyncio.create_task(store.back_up(tmp_path / "backup"))
        for seq in itertools.count(1):
            both = moves("0", seq, snapshot=True)
            both.entries += moves("299", seq).entries
            await store.commit(both, seq)
            if (await asyncio.wait([backing_up], timeout=0))[0]:
                break
        await backing_up
    assert seq > 2, "commits waited for the backup"  # the first may come before it begins
    await put(tmp_path / "backup", tmp_path / "target")
    async with opened(tmp_path / "target") as store:
        kept = (await store.room("0")).seq
        for room in ("0", "299"):
            assert await all_entries(store, room) == texts(room, 1, kept)


async def test_a_backup_that_fails_or_is_given_up_leaves_the_store_working(open_store, tmp_path):
    async with open_store() as store:
        bulk = opening("A")
        bulk.origins["A"] = random.randbytes(2_000_000)
        await store.commit(bulk, 1)
        with pytest.raises(StoreError, match="cannot copy"):
            await store.back_up(tmp_path / "no such folder" / "backup")
        backing_up = asyncio.create_task(store.back_up(tmp_path / "backup"))
        await asyncio.sleep(0)
        backing_up.cancel()
        with pytest.raises(asyncio.CancelledError):
            await backing_up
        await store.commit(moves("A", 1), 2)
    async with open_store() as store:
        assert await all_entries(store, "A") == texts("A", 1, 1)


async def test_a_backup_outlasts_the_closing_of_its_store(open_sqlite, tmp_path):
    async with open_sqlite() as store:
        bulk = opening("A")
        bulk.origins["A"] = random.randbytes(2_000_000)
        await store.commit(bulk, 1)
        backing_up = asyncio.create_task(store.back_up(tmp_path / "backup"))
        await asyncio.sleep(0)
    await backing_up
    await put(tmp_path / "backup", tmp_path / "target")
    for folder in (open_sqlite(), opened(tmp_path / "target")):
        async with folder as store:
            assert (await store.room("A")).origin == bulk.origins["A"]


async def test_a_target_in_use_or_with_data_is_refused(backup, target):
    async with opened(target) as store:
        with pytest.raises(StoreError, match="server is using"):
            await put(backup, target)
        await store.commit(opening("mine"), 1)
    with pytest.raises(StoreError, match="already"):
        await put(backup, target)
    async with opened(target) as store:
        assert [row[2] for row in await store.all_rooms(RoomFilter(), None, 9)] == [b"mine"]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.write_bytes(b""), "empty"),
        (lambda file: file.write_text("<html>Bad gateway</html>" * 50), "not Highwater's"),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192]), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-1]), "damaged"),
        (lambda file: run_sql(file, "UPDATE history SET entries = x'00'"), "damaged"),
        (lambda file: run_sql(file, "DELETE FROM history"), "lacks its last moves"),
        (lambda file: run_sql(file, "UPDATE tail SET entries = x'c1'"), "backup is damaged"),
        (lambda file: run_sql(file, "PRAGMA user_version = 99"), "newer"),
        (lambda file: run_sql(file, "PRAGMA application_id = 1"), "not a Highwater"),
    ],
)
async def test_a_bad_file_is_refused_before_anything_is_made(backup, tmp_path, spoil, said):
    spoil(backup)
    with pytest.raises(StoreError, match=said):
        await put(backup, tmp_path / "target")
    assert not (tmp_path / "target").exists()


async def test_a_copy_that_reads_back_wrong_stores_nothing(backup, database):
    async with opened(database):
        pass
    db = await asyncpg.connect(database)
    try:
        await db.execute("""
            CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN NEW.document = ''two''; RETURN NEW; END';
            CREATE TRIGGER spoil BEFORE INSERT ON highwater.documents
                FOR EACH ROW EXECUTE FUNCTION spoil()
        """)
        with pytest.raises(StoreError, match="documents did not read back"):
            await put(backup, database)
        assert await db.fetchval("SELECT count(*) FROM highwater.rooms") == 0
    finally:
        await db.close()


async def test_a_running_servers_file_is_not_read(open_sqlite, data, tmp_path):
    async with open_sqlite():
        with pytest.raises(StoreError, match="Stop it first"):
            await put(data / FILE_NAME, tmp_path / "target")


async def test_all_rooms_are_found_however_far_apart(open_store):
    async with open_store() as store:
        await store.commit(opening("old", listed=False), 1)
        await store.commit(opening(*map(str, range(1100))), 2)
        await store.commit(opening("new", listed=False, game="pet"), 3)

        async def found(before=None, limit=9, **wanted):
            return await store.all_rooms(RoomFilter(**wanted), before, limit)

        new, old = await found(listed=False)
        assert (new[1:], old[1:]) == ((False, b"new"), (False, b"old"))
        assert await found(new[0], listed=False) == await found(id="old") == [old]
        assert await found(game="pet", status="playing") == await found(limit=1) == [new]
        assert len({position for position, *_ in await found(limit=2000)}) == 1102
