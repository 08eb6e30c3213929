"""What every store must do, using nothing but the interface."""

import random

import attrs
import pytest

from highwater_protocol.rest import LobbyQuery
from highwater_server.store.interface import (
    DOCUMENTS,
    Changes,
    DailyRow,
    Receipt,
    StoredRoom,
    StoreError,
)
from tests.store.changes import all_entries, moves, opening, record, texts


async def test_a_room_comes_back_with_its_origin_and_its_latest_snapshot(open_store):
    async with open_store() as store:
        assert (store.opened_at, await store.room("A")) == (0, None)
        await store.commit(opening("A"), 10)
        await store.commit(moves("A", 1, 3, snapshot=True), 20)
        await store.commit(moves("A", 4), 30)
        assert await store.room("A") == StoredRoom(b"A began", b"A at 3", 3, None)
    async with open_store() as store:
        assert store.opened_at == 30
        assert attrs.astuple(await store.claim("A"))[:4] == (b"A began", b"A at 3", 3, 0)
        assert await store.claim("B") is None
        for after in range(6):
            assert await all_entries(store, "A", after) == texts("A", after + 1, 4)


async def test_a_commit_of_nothing_records_the_time(open_store):
    async with open_store() as store:
        await store.commit(Changes(), 1234)
    async with open_store() as store:
        assert store.opened_at == 1234


async def test_a_commit_is_all_or_nothing(open_store):
    async def check(store):
        assert await all_entries(store, "A") == texts("A", 1, 1)
        assert (await store.room("B"), await store.receipt(b"key")) == (None, None)

    async with open_store() as store:
        await store.commit(opening("A"), 0)
        await store.commit(moves("A", 1), 1)
        spoilt = opening("B", "A")  # a room cannot begin twice
        spoilt.entries, spoilt.receipts = moves("A", 2).entries, [Receipt(b"key", b"reply", 9)]
        with pytest.raises(StoreError):
            await store.commit(spoilt, 2)
        await check(store)
    async with open_store() as store:
        await check(store)


async def test_a_removed_room_leaves_nothing_for_a_later_room_with_its_id(open_store):
    async with open_store() as store:
        await store.commit(opening("A", "QUIET"), 0)
        for changes in (moves("QUIET", 1), moves("A", 1, 2, snapshot=True), moves("A", 3, 5)):
            await store.commit(changes, 0)
        await store.commit(Changes(removed=["A"]), 0)
        assert (await store.room("A"), await store.entries("A", 0)) == (None, [])
        await store.commit(opening("A"), 0)
    async with open_store() as store:
        assert await store.entries("A", 0) == []


async def test_the_lobby_is_filtered_and_paged_newest_first(open_store):
    async def listed(before=None, **query):
        return b"".join(row[1] for row in await store.lobby(LobbyQuery(**query), before))

    async with open_store() as store:
        await store.commit(opening("A"), 0)
        await store.commit(opening("B", game="pet"), 0)
        await store.commit(opening("C", listed=False), 0)
        await store.commit(opening("D", channel=True), 0)
        await store.commit(Changes(records={"A": record("A", status="finished")}), 0)
        assert await listed() == await listed(limit=200) == b"DBA"
        assert await listed(game="duel") == b"DA"
        assert await listed(game="duel", status="finished") == b"A"
        assert await listed(channel=True) == b"D"
        (newest, _), _one_more = await store.lobby(LobbyQuery(limit=1), None)
        assert await listed(before=newest) == b"BA"


async def test_rooms_fall_due_in_order_and_those_of_a_lost_server_at_once(open_store):
    async with open_store() as store:
        for room, wake_at in [("LATE", 30), ("SOON", 10), ("IN MEMORY", None), ("NEXT", 20)]:
            await store.commit(opening(room, wake_at=wake_at), 0)
        await store.commit(Changes(released=["LATE", "SOON", "NEXT"]), 0)
        assert await store.due(20, 9) == ["SOON", "NEXT"]
        assert await store.due(99, 1) == ["SOON"]
    async with open_store() as store:
        assert await store.due(0, 9) == ["IN MEMORY"]


async def test_a_receipt_outlives_a_restart_but_not_its_time(open_store):
    async with open_store() as store:
        await store.commit(Changes(receipts=[Receipt(b"key", b"reply", 100)]), 0)
    async with open_store() as store:
        assert await store.receipt(b"key") == b"reply"
        await store.commit(Changes(), 101)
        assert await store.receipt(b"key") is None


@pytest.mark.parametrize("seed", range(3))
async def test_any_mix_of_commits_and_restarts_reads_back_as_written(open_store, monkeypatch, seed):
    # So low that the SQLite store's tail overflows all the time.
    monkeypatch.setattr("highwater_server.store.sqlite.store._TAIL_ROWS", 7)
    monkeypatch.setattr("highwater_server.store.sqlite.store._TAIL_ENTRIES", 30)
    rng, seqs, rooms = random.Random(seed), {}, "ABCDEFGHIJKL"

    def change(room, changes):
        if room not in seqs:
            seqs[room], one = 0, opening(room)
        else:
            first, seqs[room] = seqs[room] + 1, seqs[room] + rng.randint(1, 4)
            one = moves(room, first, seqs[room], snapshot=rng.random() < 0.1)
            if rng.random() < 0.05:
                changes.removed.append(room)
                del seqs[room]
        changes.entries += one.entries
        changes.origins |= one.origins
        changes.records |= one.records

    for _ in range(12):
        async with open_store() as store:
            for room in seqs:
                await store.claim(room)
            for _ in range(rng.randint(1, 30)):
                for room in rooms:
                    assert await all_entries(store, room) == texts(room, 1, seqs.get(room, 0))
                changes = Changes()
                for room in rng.sample(rooms, rng.randint(0, 4)):
                    change(room, changes)
                await store.commit(changes, 0)


async def test_documents_are_read_by_range_from_the_highest_key(open_store):
    async with open_store() as store:
        await store.lease(DOCUMENTS)
        keys = ("a/1", "a/2", "a/B", "a/a", "a/gone", "b/1")
        await store.commit(Changes(documents=dict.fromkeys(keys, b"old")), 1)
        change = moves("A", 1)
        await store.commit(opening("A"), 2)
        change.documents |= {"a/2": b"new", "a/gone": None}
        await store.commit(change, 3)
    async with open_store() as store:
        found = await store.documents("a/", "a/~", 3)
        assert found == [("a/a", b"old"), ("a/B", b"old"), ("a/2", b"new")]
        assert await store.documents("a/", "a/2", 3) == [("a/1", b"old")]


async def test_an_accounts_rooms_follow_their_latest_records(open_store):
    async with open_store() as store:
        await store.commit(opening("A", "B", "C", "D", accounts=("me", "you")), 1)
        await store.commit(Changes(records={"B": record("B", accounts=("you",))}), 2)
        await store.commit(Changes(removed=["C"]), 3)
        assert await store.rooms_of("me", 9) == ["D", "A"]
        assert await store.rooms_of("you", 2) == ["D", "B"]


async def test_a_days_table_keeps_each_names_best_and_is_bounded(open_store):
    def row(name, score, day="2030-01-01", bot=0):
        return DailyRow("game", day, bot, name, score, 0)

    async with open_store() as store:
        crowd = [row(f"p{score}", score) for score in range(30)]
        await store.commit(Changes(daily=[*crowd, row("bot", 1, bot=1)]), 0)
        await store.commit(Changes(daily=[row("p29", 3), row("p10", 99)]), 0)
        best = [row("p10", 99), *crowd[:10:-1], row("bot", 1, bot=1)]
        assert await store.daily_rows("game", "2030-01-01") == best
        await store.commit(Changes(daily=[row("late", 1, "2030-01-31")]), 0)
        assert await store.daily_rows("game", "2030-01-01") == []
