import asyncio
import signal
import sys

import psutil
import pytest

from highwater import Client, Refusal
from highwater_server.rooms.outbox import Outbox
from tests.support.bots import SMALL, has_ended
from tests.support.servers import server_process


def is_over(state):
    return state["status"] == "finished"


async def against(client, bot, **fields):
    made = await client.create_room("pacman-duel", name="left", **fields)
    await client.seat_house_bot(made.id, made.host_token, bot)
    return made


async def exchange_moves(room):
    await room.act(room.state["legal"][0])
    await room.wait_for(lambda state: room.my_turn or is_over(state))


async def bots_only(client, game="pacman-duel", bots=("expert", "random"), **fields):
    made = await client.create_room(game, **fields)
    for bot in bots:
        await client.seat_house_bot(made.id, made.host_token, bot)
    return made


async def poll_until(client, room, condition):
    view = await client.room(room)
    while not condition(view):
        view = await client.room(room, after=view.seq)
    return view


def hold_answers(bots, monkeypatch):
    """Gives a queue of the questions to the worker, and an event that lets it answer."""
    ask, questions, may_answer = bots._ask, asyncio.Queue(), asyncio.Event()

    async def ask_slowly(question):
        questions.put_nowait(question)
        await may_answer.wait()
        return await ask(question)

    monkeypatch.setattr(bots, "_ask", ask_slowly)
    return questions, may_answer


async def test_a_house_bot_is_labelled_present_and_answers(server):
    async with Client(server.url) as client:
        made = await against(client, "expert")
        async with client.connect(made.id, made.token) as room:
            assert room.state["seats"][1] == {"name": "expert", "bot": True}
            assert room.online == [True, True]
            await exchange_moves(room)
            assert room.state["game"]["players"][1]["score"] == 100


async def test_it_accepts_a_rematch_and_then_moves_first(server):
    async with Client(server.url) as client:
        made = await against(client, "greedy")
        await client.leave(made.id, 0, made.token)
        again = await client.rematch(made.id, made.token)
        async with client.connect(again.next, made.token) as room:
            await room.wait_for(lambda _: room.my_turn)
            assert (room.seat, room.state["game"]["players"][0]["score"]) == (1, 100)


@pytest.mark.parametrize(
    ("game", "options", "bots"),
    [
        ("pacman-duel", SMALL, ["expert", "random"]),
        ("pacman-solo", SMALL, ["expert"]),
        ("milhouse", {"driven": True, "max_steps": 20}, ["greedy"]),
    ],
)
async def test_house_bots_finish_a_seeded_game_the_same_way_twice(server, game, options, bots):
    async with Client(server.url) as client:
        rooms = [await bots_only(client, game, bots, options=options, seed=3) for _ in range(2)]
        ends = [await poll_until(client, r.id, lambda view: is_over(view.state)) for r in rooms]
    assert ends[0].state == ends[1].state
    assert ends[0].state["result"]["reason"] != "error"


async def test_only_the_host_seats_one_and_only_by_a_known_name(server):
    async with Client(server.url) as client:
        listed = {game.name: game.house_bots for game in await client.games()}
        assert (listed["pacman-duel"], listed["pet"]) == (["random", "greedy", "expert"], [])
        duel = await client.create_room("pacman-duel", name="left")
        arcade = await client.create_room("pacman-arcade")
        for room, token, bot, words in [
            (duel.id, duel.token, "greedy", "host"),
            (duel.id, duel.host_token, "bot.py", '"random", "greedy" or "expert"'),
            (arcade.id, arcade.host_token, "greedy", "not played in turns"),
        ]:
            with pytest.raises(Refusal, match=words):
                await client.seat_house_bot(room, token, bot)
        assert (await client.room(duel.id)).state["seats"][1] is None


async def test_a_bot_that_cannot_move_ends_its_room_and_is_logged(server, monkeypatch, caplog):
    async def answer_nonsense(question):
        return "sideways", None

    monkeypatch.setattr(server.hub.house_bots, "_ask", answer_nonsense)
    async with Client(server.url) as client:
        made = await bots_only(client)
        ended = await poll_until(client, made.id, lambda view: is_over(view.state))
    assert ended.state["result"]["reason"] == "error"
    assert [record.room for record in caplog.records] == [made.id]


async def test_a_stuck_worker_stalls_no_other_room_and_a_dead_one_is_replaced(tmp_path):
    with server_process(tmp_path) as server:
        async with Client(server.url) as client:
            made = await against(client, "greedy")
            async with client.connect(made.id, made.token) as room:
                await exchange_moves(room)
                (worker,) = psutil.Process(server.pid).children()
                worker.suspend()
                await room.act(room.state["legal"][0])
                solo = await client.create_room("pacman-solo", name="right")
                async with client.connect(solo.id, solo.token) as other:
                    await exchange_moves(other)
                assert not room.my_turn
                worker.kill()
                await room.wait_for(lambda _: room.my_turn)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM"])
async def test_the_worker_ends_with_its_server_and_the_bots_play_on_in_the_next(tmp_path, ending):
    with server_process(tmp_path) as server:
        async with Client(server.url) as client:
            made = await bots_only(client)
            seen = await poll_until(client, made.id, lambda view: view.seq > 10)
        (worker,) = psutil.Process(server.pid).children()
        server.send_signal(getattr(signal, ending))
        assert await asyncio.to_thread(server.wait) == (0 if ending == "SIGTERM" else -9)
    assert has_ended(worker)
    with server_process(tmp_path, port=server.url.rpartition(":")[2]) as server:
        async with Client(server.url) as client:
            now = await client.room(made.id)
            assert now.seq >= seen.seq
            later = await poll_until(client, made.id, lambda view: view.seq > now.seq + 5)
            assert later.state["status"] == "playing"


@pytest.mark.usefixtures("outside_games")
async def test_bots_that_are_awaited_together_think_once_each_and_wait_for_one_save(
    server, monkeypatch
):
    bots, saved, waits = server.hub.house_bots, Outbox.saved, []
    questions, may_answer = hold_answers(bots, monkeypatch)

    def count_waits(outbox):
        waits.append(asyncio.current_task() in bots._playing.values())
        return saved(outbox)

    monkeypatch.setattr(Outbox, "saved", count_waits)
    async with Client(server.url) as client:
        options = {"seats": 4, "rounds": 1}
        made = await bots_only(client, "auction", ["random"] * 3, name="Ann", options=options)
        async with client.connect(made.id, made.token) as room:
            await questions.get()
            await room.act(room.state["legal"][0])  # sealed, while the first bot thinks
            may_answer.set()
            await room.wait_for(is_over)
    assert (room.state["result"]["reason"], questions.qsize(), sum(waits)) == ("played_out", 2, 1)


async def test_a_bot_thinks_again_if_the_position_has_changed(server, outside_games, monkeypatch):
    questions, may_answer = hold_answers(server.hub.house_bots, monkeypatch)

    async with Client(server.url) as client:
        made = await client.create_room("auction", name="Ann", options={"seats": 3})
        await client.join(made.id, "Ben")
        await client.seat_house_bot(made.id, made.host_token, "random")
        await questions.get()
        await client.leave(made.id, 0, made.token)  # which the view shows
        may_answer.set()
        await poll_until(client, made.id, lambda view: view.state["waiting"] == [1])
    assert questions.qsize() == 1
