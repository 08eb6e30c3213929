"""The challenge of the day, and studies."""

import asyncio

import pytest

from highwater import Client, Refusal
from highwater.tools.milhouse.days import live
from highwater_games.milhouse import Options
from highwater_games.pet.body import DAY
from highwater_protocol import rest
from highwater_server import studies
from tests.support.pets import pet_in, play_fetch


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


async def town(client, name, **fields):
    room = await client.create_room("milhouse", name=name, daily=True, **fields)
    return room, (await client.room(room.id)).state["game"]


async def test_all_get_one_town_a_day_and_never_its_seed(server, client):
    (ann, first), (bot, second) = await town(client, "Ann"), await town(client, "B", bot=True)
    assert first == second
    for room in (ann, bot):
        await client.leave(room.id, 0, room.token)
    await server.restart()
    about, money = await client.room(ann.id), first["tailor"]["money"]
    assert (about.day, about.seed) == ("2030-01-01", None)
    assert '"seed"' not in await client.replay(ann.id)
    table = await client.daily_table("milhouse")
    assert table.people + table.bots == [rest.DailyEntry("Ann", money), rest.DailyEntry("B", money)]
    again = await client.room((await client.rematch(ann.id, ann.token)).next)
    assert (again.day, again.state["game"]) == (about.day, first)

    await server.advance(DAY)
    assert (await town(client, "Ann"))[1] != first
    assert await client.daily_table("milhouse") == rest.DailyTable("2030-01-02", [], [])
    assert await client.daily_table("milhouse", "2030-01-01") == table


async def test_a_pets_best_round_is_on_the_table(client):
    rooms = [await client.create_room("pet", name=name) for name in ("Ann", "Bo")]
    for room in rooms:
        async with client.connect(room.id, room.token) as seat:
            await seat.act({"do": "garden"})
        await client.begin_daily(room.id, room.token)
    assert (await pet_in(client, rooms[0]))["fetch"] == (await pet_in(client, rooms[1]))["fetch"]
    best = (await play_fetch(client, rooms[0]))["garden"]["daily"]["best"]
    assert (await client.daily_table("pet")).people == [rest.DailyEntry("Pip (Ann)", best)]


async def test_what_is_not_a_challenge_is_refused(client):
    with pytest.raises(Refusal, match="give no seed or options"):
        await town(client, "Ann", options={"driven": True, "trade_price": 1000})
    with pytest.raises(Refusal, match="no room of the day"):
        await client.create_room("pet", name="Ann", daily=True)
    with pytest.raises(Refusal, match="has no challenge"):
        await client.daily_table("pacman-duel")
    with pytest.raises(Refusal, match="day must be like"):
        await client.daily_table("pet", "soon")


async def study(client, **options):
    return await client._call(rest.Study, "POST", "/v1/games/milhouse/study", {"options": options})


async def test_a_study_is_run_once_and_its_seeds_give_its_days(client, monkeypatch):
    asked, ask = [], studies._ask_worker
    monkeypatch.setattr(studies, "_ask_worker", lambda work: asked.append(work) or ask(work))
    first, second = await asyncio.gather(study(client, bullies=30), study(client, bullies=30))
    assert (first, len(first.seeds), first.complete, len(asked)) == (second, 1000, True, 1)
    day = live(Options(bullies=30), first.seeds[-1])
    assert (day.ending, day.money) == (first.endings[-1], first.figures["money"][-1])
    with pytest.raises(Refusal, match="runs by itself"):
        await study(client, driven=True)


async def test_a_long_study_ends_with_what_it_has(client, monkeypatch):
    monkeypatch.setattr(studies, "WORK_S", 0.05)
    assert not (await study(client, bullies=0, pants=1000, max_steps=100_000)).complete


async def test_a_study_that_was_cut_short_is_not_kept(client, monkeypatch):
    answers = [[], [(seed, "beaten", {"money": 0}) for seed in range(studies.RUNS)]]

    async def busy_at_first(request):
        return answers.pop(0)

    monkeypatch.setattr(studies, "_ask_worker", busy_at_first)
    assert [(await study(client)).complete for _ in range(3)] == [False, True, True]


async def test_the_host_takes_watchers_along_to_another_run(client):
    room = await client.create_room("milhouse", options={"max_steps": 1}, pace={"paused": True})
    with pytest.raises(Refusal, match="once this one is over"):
        await client.rematch(room.id, room.host_token)
    await client.control(room.id, room.host_token, "step")
    with pytest.raises(Refusal, match="host token"):
        await client.rematch(room.id, "hw_seat_wrong")
    following = (await client.rematch(room.id, room.host_token)).next
    assert (await client.room(room.id)).state["next"] == following is not None
