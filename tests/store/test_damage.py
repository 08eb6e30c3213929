"""One damaged page costs what was on it, and no more."""

import random
import shutil
from pathlib import Path

import asyncpg
import pytest

from highwater_protocol.codec import pack
from highwater_server.store.backups import check_file, contents_of
from highwater_server.store.interface import DOCUMENTS, Changes, Damaged, RoomFilter
from highwater_server.store.salvage import has_lost_rows, salvage
from highwater_server.store.sqlite import file as sqlite_file
from highwater_server.store.sqlite.file import FILE_NAME
from tests.store.changes import moves, opening, record, run_sql
from tests.support.admin import ADMIN, administered, run_admin

PAGE = 4096
ROOMS = [f"ROOM{n}" for n in range(12)]


async def fill(store):
    """Rooms of which each part is large enough to have pages of its own."""
    noise = random.Random(1)
    await store.lease(DOCUMENTS)
    for room in ROOMS:
        made = opening(room)
        made.origins[room] = pack(noise.randbytes(noise.choice((900, 6000))))
        made.documents[f"account/{room}"] = noise.randbytes(600)
        await store.commit(made, 1)
        snapshot = record(room, 1, snapshot=pack(noise.randbytes(900)))
        await store.commit(Changes([(room, 1, noise.randbytes(1500))], records={room: snapshot}), 2)
    for seq in range(2, 40):
        for room in ROOMS:
            await store.commit(moves(room, seq), seq)


async def rows_by_owner(file):
    owned = {}
    async with contents_of(file) as contents:
        for table in ("rooms", "origins", "entries", "documents"):
            for row in contents.rows(table):
                owner, *rest = row[1:-1] if table == "rooms" else row
                owned.setdefault(owner, []).append(rest)
    return owned


def overwrite(file, offset, junk):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(junk)


def zero(file, page):
    overwrite(file, (page - 1) * PAGE, bytes(PAGE))


async def test_whichever_page_is_zeroed_the_rest_is_saved_and_the_loss_is_named(
    open_sqlite, data, tmp_path
):
    async with open_sqlite() as store:
        await fill(store)
    whole = await rows_by_owner(data / FILE_NAME)
    roots = {page for (page,) in run_sql(data / FILE_NAME, "SELECT rootpage FROM sqlite_master")}
    last, named = (data / FILE_NAME).stat().st_size // PAGE, set()
    for page in range(2, last + 1):
        zero(damaged := shutil.copy(data / FILE_NAME, tmp_path / "damaged"), page)
        try:
            lost = salvage(damaged, saved := tmp_path / f"saved {page}")
        except Damaged:
            assert b"CREATE " in (data / FILE_NAME).read_bytes()[(page - 1) * PAGE : page * PAGE]
            continue
        kept = await rows_by_owner(saved)
        for owner in [owner for owner in whole if kept.get(owner) != whole[owner]]:
            if owner in kept:
                assert kept[owner] == whole[owner][: len(kept[owner])], page
                assert any("moves" in each for each in lost), page
            else:
                assert {f"room {owner}", f"the arena's record {owner}"} & set(lost), page
        assert page in roots or len(kept) >= len(whole) - 6, page
        named |= {each.rsplit(" ", 1)[0] for each in lost}
    assert {"room", "the arena's record"} < named


@pytest.mark.parametrize("table", ["rooms", "origins", "history"])
async def test_a_room_on_a_damaged_page_can_be_removed(open_sqlite, data, monkeypatch, table):
    monkeypatch.setattr(sqlite_file, "_FULLY_CHECKED_BYTES", 0)
    async with open_sqlite() as store:
        await fill(store)
        parked = {room: record(room, 39, wake_at=5, snapshot=pack("x" * 900)) for room in ROOMS}
        await store.commit(Changes(records=parked), 40)
    sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path LIMIT 1"
    zero(data / FILE_NAME, run_sql(data / FILE_NAME, sql, table)[0][0])
    async with open_sqlite() as store:
        await store.commit(Changes(removed=ROOMS[:1]), 41)
    async with open_sqlite() as store:
        assert await store.room(ROOMS[0]) is None
        assert table == "rooms" or await store.due(10, 99) == ROOMS[1:]
        assert await store.all_rooms(RoomFilter(id=ROOMS[-1]), None, 1)
    assert f"room {ROOMS[0]}" not in salvage(data / FILE_NAME, data / "saved")


@pytest.mark.parametrize(
    ("table", "part", "byte"),
    [("entries", "oid", 0), ("origins", "reltoastrelid", 0), ("entries", "oid", 255)],
    ids=["rows vanish", "large values lack parts", "a page is refused"],
)
async def test_postgres_is_backed_up_round_a_damaged_page(
    open_postgres, postgres, database, tmp_path, table, part, byte
):
    async with open_postgres() as store:
        await fill(store)
    db = await asyncpg.connect(database)
    path = await db.fetchval(
        f"SELECT current_setting('data_directory') || '/' || pg_relation_filepath({part}) "
        f"FROM pg_class WHERE relname = '{table}'"
    )
    await db.execute("CHECKPOINT")
    await db.close()
    postgres.stop()
    overwrite(Path(path), 0, bytes([byte]) * 2 * PAGE)
    postgres.start()
    async with open_postgres() as store:
        await store.back_up(copy := tmp_path / "copy")
        check_file(copy)
        assert has_lost_rows(copy)
        lost = salvage(copy, tmp_path / "saved")
        rooms = [room for room in ROOMS if f"room {room}" in lost]
        if not byte:
            await store.lease(rooms[0])
            await store.commit(Changes(removed=rooms[:1]), 50)
            assert await store.room(rooms[0]) is None
    kept = await rows_by_owner(tmp_path / "saved")
    assert 0 < len(rooms) < len(ROOMS)
    assert all(len(kept[room]) == 41 for room in ROOMS if room not in " ".join(lost).split())


async def test_the_admin_backs_up_restores_and_deletes_despite_a_damaged_page(
    data, tmp_path, monkeypatch
):
    noise, file = random.Random(1), tmp_path / "backup"
    async with administered(data) as (server, wire):
        taunts = [noise.randbytes(100).hex() for _ in range(200)]
        large = await wire.create("milhouse", options={"taunts": taunts}, pace={"paused": True})
        duel, loss = await wire.duel(), f"Could not read room {large['id']}.\n"
        await wire.move(duel)
        assert (await run_admin("backup", file, server=server)).exit_code == 0
        earlier = file.read_bytes()
    sql = "SELECT min(pageno) FROM dbstat WHERE name = 'origins' AND pagetype = 'overflow'"
    zero(data / FILE_NAME, run_sql(data / FILE_NAME, sql)[0][0])

    restore = ("restore", data / FILE_NAME, "--data", tmp_path / "rescued")
    assert "--skip-damaged" in (await run_admin(*restore)).stderr
    rescue = await run_admin(*restore, "--skip-damaged")
    assert (rescue.exit_code, rescue.stderr) == (0, loss)

    monkeypatch.setattr(sqlite_file, "_FULLY_CHECKED_BYTES", 0)
    async with administered(data) as (server, wire):
        ran = await run_admin("backup", file, "--replace", server=server)
        assert (ran.exit_code, ran.stderr.startswith(loss)) == (1, True)
        assert file.read_bytes() == earlier
        assert (await wire.delete(f"/v1/admin/rooms/{large['id']}", token=ADMIN)).status == 204
        assert (await wire.get(f"/v1/rooms/{large['id']}")).status == 404
        assert [room["id"] for room in (await wire.get("/v1/rooms"))["rooms"]] == [duel.id]
        assert (await run_admin("backup", file, "--replace", server=server)).exit_code == 0
    await run_admin("restore", f"{file}.partial", "--data", tmp_path / "restored")
    for folder in ("rescued", "restored"):
        async with administered(tmp_path / folder) as (_, wire):
            assert (await wire.move(duel))["seq"] == 3
