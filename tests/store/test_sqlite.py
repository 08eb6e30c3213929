"""The SQLite file: what is refused, how it is upgraded, and how its tail stays short."""

import contextlib
import shutil
import sqlite3

import pytest

from highwater_server.store.interface import StoreError
from highwater_server.store.sqlite import store as sqlite
from highwater_server.store.sqlite.file import FILE_NAME, MIGRATIONS, open_database
from highwater_server.store.sqlite.store import SqliteStore
from tests.store.changes import all_entries, moves, opening, run_sql, texts

PAGE = 4096


@pytest.fixture
async def file(data, open_sqlite):
    """A closed database with one room of three entries."""
    async with open_sqlite() as store:
        await store.commit(opening("A"), 0)
        await store.commit(moves("A", 1, 3), 0)
    return data / FILE_NAME


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def overwrite(file, offset, junk):
    whole = file.read_bytes()
    file.write_bytes(whole[:offset] + junk + whole[offset + len(junk) :])


def make_foreign(file):
    file.unlink()
    run_sql(file, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda file: file.write_text("a shopping list\n" * 100), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[: 3 * PAGE]), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:50]), "is damaged"),
        (lambda file: overwrite(file, 0, bytes(100)), "is damaged"),
        (lambda file: overwrite(file, 2 * PAGE, b"\xff" * PAGE), "is damaged"),
        (make_foreign, "is not a Highwater database"),
        (lambda file: run_sql(file, "PRAGMA user_version = 999"), "newer Highwater"),
        (lambda file: run_sql(file, "UPDATE tail SET entries = x'c1'"), "is damaged"),
        (lambda file: run_sql(file, "DELETE FROM service"), "is damaged"),
    ],
    ids=["text", "cut", "stub", "header", "page", "foreign", "newer", "tail", "no time"],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_as_it_is(data, file, spoil, complaint):
    spoil(file)
    before = contents(data)
    with pytest.raises(StoreError, match=complaint) as refusal:
        SqliteStore(data)
    assert str(file) in str(refusal.value)
    assert contents(data) == before


def test_a_newer_database_that_was_killed_keeps_its_log_untouched(data, file, tmp_path):
    newer = [*MIGRATIONS, "CREATE TABLE later (x);"]
    with contextlib.closing(open_database(data, migrations=newer)):
        killed = shutil.copytree(data, tmp_path / "killed")
    before = contents(killed)
    assert f"{FILE_NAME}-wal" in before
    with pytest.raises(StoreError, match="newer Highwater"):
        SqliteStore(killed)
    assert contents(killed) == before


def test_another_programs_index_of_the_log_is_left_to_it(data, file):
    with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("PRAGMA user_version = 999")
        with pytest.raises(StoreError, match="newer Highwater"):
            SqliteStore(data)
        assert (data / f"{FILE_NAME}-shm").exists()


async def test_a_folder_is_for_one_store_at_a_time(data, open_sqlite):
    async with open_sqlite() as store:
        with pytest.raises(StoreError, match="another server is using"):
            SqliteStore(data)
        await store.commit(opening("A"), 0)
    async with open_sqlite() as store:
        assert await store.room("A")


def test_a_file_in_the_place_of_the_folder_is_refused(data):
    data.write_text("")
    with pytest.raises(StoreError, match="cannot use the data folder"):
        SqliteStore(data)


def test_migrations_run_once_each_in_order_and_keep_the_data(data, file):
    later = ["ALTER TABLE rooms ADD rated DEFAULT 0;", "UPDATE rooms SET rated = rated + 1;"]
    for _ in range(2):
        open_database(data, migrations=[*MIGRATIONS, *later]).close()
    assert run_sql(file, "SELECT id, rated FROM rooms") == [("A", 1)]
    assert run_sql(file, "PRAGMA user_version") == [(len(MIGRATIONS) + 2,)]


async def test_an_upgrade_that_fails_leaves_what_the_old_release_can_open(data, file, open_sqlite):
    later = ["DELETE FROM tail;", "UPDATE nothing_of_this_name SET x = 1;"]
    with pytest.raises(StoreError):
        open_database(data, migrations=[*MIGRATIONS, *later])
    async with open_sqlite() as store:
        assert await all_entries(store, "A") == texts("A", 1, 3)


@pytest.mark.parametrize(("bound", "value"), [("_TAIL_ROWS", 10), ("_TAIL_ENTRIES", 50)])
async def test_a_quiet_room_does_not_let_the_tail_grow(
    data, open_sqlite, monkeypatch, bound, value
):
    monkeypatch.setattr(sqlite, bound, value)
    async with open_sqlite() as store:
        await store.commit(opening("QUIET", "BUSY"), 0)
        await store.commit(moves("QUIET", 1), 0)
        for n in range(100):
            await store.commit(moves("BUSY", 5 * n + 1, 5 * n + 5, snapshot=n % 4 == 0), 0)
    assert run_sql(data / FILE_NAME, "SELECT count(*) FROM tail")[0][0] <= 12
    async with open_sqlite() as store:
        assert await all_entries(store, "QUIET") == texts("QUIET", 1, 1)
        assert await all_entries(store, "BUSY") == texts("BUSY", 1, 500)
