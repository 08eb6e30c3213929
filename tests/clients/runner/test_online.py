import asyncio
import sys
import threading

import pytest

from highwater import Client
from highwater.client.known_server import KnownServer
from highwater.runner.faults import BotFailed
from highwater.runner.online import BotThread, play_online
from highwater.runner.players import LocalPlayer
from tests.support.bots import QUICK, SMALL, doing, running, write_bot


@pytest.fixture
async def client(live_server, tmp_path, monkeypatch):
    monkeypatch.setenv("HIGHWATER_CONFIG_DIR", str(tmp_path / "config"))
    async with Client(live_server.url) as client:
        yield client


def bot(*arguments):
    return running(sys.executable, "-m", "highwater", "bot", *arguments)


async def play(client, move, game, opponent=None, **fields):
    made = await client.create_room(game, name="bot", **fields)
    if opponent:
        await client.seat_house_bot(made.id, made.host_token, opponent)
    async with client.connect(made.id, made.token) as room:
        await play_online(LocalPlayer(move), BotThread(), room)
        return room.state


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("pacman-solo", SMALL),
        ("pacman-arcade", {"ticks_per_s": 200, "lives": 2}),
        ("milhouse", {"driven": True, "max_steps": 30}),
    ],
)
async def test_a_bot_plays_each_game_to_its_end(client, game, options):
    assert (await play(client, "greedy", game, options=options, seed=1))["result"]["scores"][0] > 0


async def test_a_bot_plays_on_through_a_restart_that_happens_while_it_thinks(client, live_server):
    loop = asyncio.get_running_loop()

    def move(turn):
        if not turn.memory:
            turn.memory["time_left"] = turn.time_left
            asyncio.run_coroutine_threadsafe(live_server.restart(), loop).result()
        assert 300 < turn.memory["time_left"] <= 305
        return turn.path_to(turn.targets)[0]

    state = await play(client, move, "pacman-duel", "random", options=SMALL)
    assert state["result"]["reason"] == "board_covered"


async def test_the_runner_sees_the_game_end_while_its_bot_hangs(client):
    released = threading.Event()

    def move(turn):
        if turn.memory.setdefault("first", turn) is not turn:
            released.wait()
        return turn.legal[0]

    state = await play(client, move, "pacman-duel", "random", clock={"move_s": 0.2, "bank_s": 0})
    released.set()
    assert (state["result"]["reason"], state["result"]["winner"]) == ("timeout", 1)


@pytest.mark.parametrize("game", ["pacman-solo", "pacman-arcade", "pet"])
async def test_an_illegal_move_stops_the_bot(client, game):
    with pytest.raises(BotFailed, match="returned 'north'"):
        await play(client, lambda turn: "north", game)


async def test_two_copies_of_a_bot_take_a_seat_each(client):
    made = await client.create_room("pacman-duel", options=SMALL)
    async with bot("greedy", "--join", made.url) as a, bot("greedy", "--join", made.url) as b:
        said = await a.ended() + await b.ended()
    assert "has seat 0" in said
    assert "has seat 1" in said
    assert (await client.room(made.id)).state["seats"] == [{"name": "greedy", "bot": True}] * 2


async def test_a_crash_shows_all_moves_nothing_and_leaves_the_seat_to_resume(client, tmp_path):
    path = write_bot(tmp_path, doing("{}['oops']"))
    new = ("--new", "duel", "--against", "greedy", "--seed", 7, "--set", "rows=5")
    async with bot(path, *new, "--server", client.server) as first:
        said = await first.ended(1)
    for words in ('bot.py", line 3, in move', "KeyError: 'oops'", "seed 7", "P", "XX"):
        assert words in said
    assert said.count("File ") == 1
    (listed,) = (await client.rooms(game="pacman-duel")).rooms
    assert (await client.room(listed.id)).seq == 2
    write_bot(tmp_path, QUICK)
    async with bot(path, "--join", listed.id, "--server", client.server) as second:
        assert "bot has seat 0" in await second.ended()
    assert (await client.room(listed.id)).state["status"] == "finished"


async def test_a_file_that_does_not_load_takes_no_seat(client, tmp_path):
    made = await client.create_room("pacman-duel")
    async with bot(write_bot(tmp_path, "x = 1"), "--join", made.url) as process:
        assert "has no function move(turn)" in await process.ended(1)
    assert (await client.room(made.id)).state["seats"] == [None, None]


async def test_a_bot_follows_a_rematch_to_the_other_seat(client):
    made = await client.create_room("pacman-duel", name="left")
    async with bot("greedy", "--join", made.url, "--rematch"):
        async with client.connect(made.id, made.token) as room:
            await room.wait_for(lambda _: room.my_turn)
            await client.leave(made.id, 0, made.token)
            await client.rematch(made.id, made.token)
            sequel = (await room.wait_for(lambda state: state["next"]))["next"]
        async with client.connect(sequel, made.token) as room:
            await room.wait_for(lambda _: room.my_turn)
            assert room.seat == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("sigint", ["-", "''"], ids=["in the foreground", "in a script's &"])
async def test_a_bot_minds_your_pet_and_wakes_it_before_leaving(client, tmp_path, sigint):
    ticket, _ = await KnownServer(client, client.server).create("pet", name="left")
    source = "def move(turn):\n    return {'do': 'sleep'} if len(turn.legal) > 1 else None\n"
    async with (
        running(
            *("sh", "-c", f'trap {sigint} INT; exec "$@"', "sh"),
            *(sys.executable, "-m", "highwater", "bot"),
            write_bot(tmp_path, source),
            "--join",
            ticket.room,
            "--my-seat",
            "--server",
            client.server,
        ) as process,
        client.connect(ticket.room) as room,
    ):
        await room.wait_for(lambda state: (state["game"]["sleep"] or {}).get("left_s", 300) < 300)
        process.terminate()
        await process.ended(130)
    assert (await client.room(ticket.room)).state["game"]["activity"] == "awake"


async def test_a_bot_has_signals_online_and_its_notes_stay_with_its_author(client, tmp_path):
    source = doing("import signal; signal.signal(signal.SIGINT, print); turn.note('my plan')")
    new = ("--new", "duel", "--against", "greedy", "--set", "rows=5", "--set", "cols=5")
    path, kept = write_bot(tmp_path, source), tmp_path / "kept"
    async with bot(path, *new, "--replays", kept, "--server", client.server) as process:
        await process.ended()
    (saved,) = kept.iterdir()
    assert "my plan" in saved.read_text()
    assert "my plan" not in await client.replay(saved.stem)


async def test_notes_stay_with_their_author(client, tmp_path):
    made = await client.create_room("pacman-duel", options=SMALL, clock=None)
    await client.seat_house_bot(made.id, made.host_token, "greedy")
    path = write_bot(tmp_path, doing("turn.note('my plan'); turn.mark(turn.pos, 'my plan')"))
    async with bot(path, "--join", made.url, "--replays", tmp_path / "kept") as process:
        await process.ended()
    [kept] = (tmp_path / "kept").iterdir()
    assert "my plan" in kept.read_text("utf-8")
    assert "my plan" not in await client.replay(made.id)
