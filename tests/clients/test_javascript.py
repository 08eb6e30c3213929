"""The JavaScript client in Node, as downloaded from a real server."""

import asyncio
import contextlib
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support.programs import node, output_of
from tests.support.relay import Relay
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import wire_to

ROOT = Path(__file__).parents[2]
CORRIDOR = {"board": "XXXXXXXXXX\nXP++++++QX\nXXXXXXXXXX"}

# Evaluates each line that it reads, one after another, and prints the value or the refusal.
_PROMPT = """
import { createInterface } from "node:readline";
Object.assign(globalThis, await import("./highwater.mjs"));
for await (const line of createInterface({ input: process.stdin })) {
    const outcome = await (0, eval)(`(async () => (${line}))()`).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        return { refused: error.code, message: error.message, field: error.field };
    });
    console.log(JSON.stringify(outcome ?? null));
}
globalThis.room?.close();
"""


@pytest.fixture
async def folder(wire, tmp_path):
    (tmp_path / "highwater.mjs").write_bytes((await wire.get("/v1/highwater.mjs")).body)
    return tmp_path


@pytest.fixture
async def js(folder):
    (folder / "prompt.mjs").write_text(_PROMPT)
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *node(), "prompt.mjs", cwd=folder, stdin=pipe, stdout=pipe
    )

    async def evaluate(code):
        process.stdin.write(f"{code}\n".encode())
        return json.loads(await asyncio.wait_for(process.stdout.readline(), 20))

    try:
        yield evaluate
        process.stdin.close()
        assert await asyncio.wait_for(process.wait(), 20) == 0, (
            "a closed room keeps nothing running"
        )
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()


async def sit(js, site, duel):
    await js(f"void (room = await connect('{site}/r/{duel.id}', {{token: '{duel.tokens[0]}'}}))")


async def test_the_manuals_bot_plays_a_whole_game(wire, folder):
    bot = ROOT / "examples/javascript/bot.mjs"
    assert bot.read_text() in (ROOT / "docs/javascript-client.md").read_text()
    made = await wire.create(options=CORRIDOR)
    path = f"/v1/rooms/{made['id']}"
    await wire.post(f"{path}/seats", {"house_bot": "greedy"}, token=made["host_token"])
    printed, _ = await output_of(*node(), shutil.copy(bot, folder), made["url"])
    state = await wire.state(made["id"])
    assert (printed.strip(), state["result"]["reason"]) == (state["ending"], "board_covered")


async def test_a_move_whose_answer_was_lost_is_applied_once(js, server, wire):
    duel = await wire.duel(options=CORRIDOR)
    async with Relay(server.port) as relay:
        await sit(js, relay.url, duel)
        await js("void room.listen(({type}) => (globalThis.told ??= []).push(type))")
        relay.stall(replies_only=True)
        seq = await js("(moving = room.act('right'), room.seq)")
        await wire.get(f"{duel.path}?after={seq}")
        await wire.move(duel)
        relay.cut()
        assert await js("moving") is None
        assert await js("[room.state, room.myTurn]") == [await wire.state(duel.id), True]
        assert await js("told.filter((type) => type !== 'presence')") == ["offline", "snapshot"]
        await js("room.act('right')")
        assert (await wire.get(f"{duel.path}/me", token=duel.tokens[0]))["last_id"] == 2
        assert (await wire.state(duel.id))["game"]["players"][0]["pos"] == [1, 3]


async def test_a_move_made_while_the_server_is_down_arrives_when_it_is_back(js, server, wire):
    duel = await wire.duel(options=CORRIDOR)
    await sit(js, server.url, duel)
    await js("void (offline = 0, room.listen(({type}) => (offline += type === 'offline')))")
    await server.stop()
    await js("void (moving = room.act('right'))")
    await js("void await room.waitFor(() => offline > 1)")  # so a connection has been refused
    await server.start()
    assert await js("(await moving, room.state.game.players[0].pos)") == [1, 2]


async def test_a_request_whose_reply_was_lost_makes_one_room(js, server, wire):
    duels = "/v1/rooms?game=pacman-duel"
    async with Relay(server.port) as relay:
        await js(f"request('GET', '{relay.url}/v1/server')")
        relay.stall(replies_only=True)
        make = f"request('POST', '{relay.url}/v1/rooms', {{body: {{game: 'pacman-duel'}}}})"
        await js(f"void (making = {make})")
        while not (rooms := (await wire.get(duels))["rooms"]):
            pass
        assert relay.connections == 1
        relay.cut()
        assert (await js("making"))["id"] == rooms[0]["id"]
        assert relay.connections == 2
    assert len((await wire.get(duels))["rooms"]) == 1


async def test_a_rest_move_without_an_id_is_never_repeated(js, server, wire):
    pet = await wire.create("pet", name="left")
    path = f"/v1/rooms/{pet['id']}"
    async with Relay(server.port) as relay:
        seq = (await js(f"request('GET', '{relay.url}{path}')"))["seq"]
        relay.stall(replies_only=True)
        call = json.dumps({"token": pet["token"], "body": {"action": {"do": "sleep"}}})
        await js(
            f"void (acting = request('POST', '{relay.url}{path}/actions', {call})).catch(String)"
        )
        await wire.get(f"{path}?after={seq}")
        relay.cut()
        assert (await js("acting"))["refused"] == "unavailable"


async def test_mistakes_are_named_and_the_room_goes_on(js, server, wire):
    duel = await wire.duel(options=CORRIDOR)
    link = f"{server.url}/r/{duel.id}"
    async with Relay(server.port) as gone:
        pass
    await sit(js, server.url, duel)
    wrong_rows = "{body: {game: 'pacman-duel', options: {rows: 0}}}"
    for code, cause in {
        f"connect('{duel.id}')": "bad_request .*http://",
        f"connect('{server.url}')": "bad_request .*/r/",
        f"connect('{gone.url}/r/{duel.id}')": f"unavailable No .* answers at {gone.url}",
        f"connect('{server.url}/r/ZZZZZZ')": "no_such_room",
        f"connect('{link}', {{token: 'wrong'}})": "bad_token",
        f"join('{link}', {{name: 'third'}})": "room_full",
        f"request('POST', '{server.url}/v1/rooms', {wrong_rows})": "bad_request .* options.rows$",
        "room.act('left')": "illegal_action .*blocked",
        "room.act()": "illegal_action",
        "room.act(NaN)": "illegal_action",
        "room.act(1e300)": "illegal_action",
        "room.act('x'.repeat(20000))": "too_large",
        "room.act(JSON.parse('['.repeat(200) + ']'.repeat(200)))": "bad_",
    }.items():
        assert re.match(cause, " ".join((await js(code)).values())), code
    assert await js("(await room.act('right'), room.state.turn)") == 1
    assert (await js(f"request('get', '{server.url}{duel.path}/log')")).startswith("# Highwater")


async def test_whoever_waits_is_told_when_the_room_ends(js, server, wire):
    duel = await wire.duel()
    await sit(js, server.url, duel)
    await js("void (waiting = room.waitFor((state) => state.result)).catch(String)")
    await wire.enter(duel.id, duel.tokens[0])
    for code in ("waiting", "room.act('up')", "room.say('hello')", "room.play(() => 0)"):
        assert (await js(code))["refused"] == "replaced", code
    await sit(js, server.url, duel)
    assert (await js("(moving = room.act('up'), room.close(), moving)"))["refused"] == "closed"


async def test_play_throws_for_an_illegal_move_but_not_for_one_that_is_too_late(js, server, wire):
    duel = await wire.duel(options=CORRIDOR)
    await sit(js, server.url, duel)
    assert (await js("room.play(() => 'left')"))["refused"] == "illegal_action"
    slowly = "async () => (await room.waitFor((state) => state.result), 'right')"
    await js(f"void (playing = room.play({slowly}))")
    await wire.delete(f"{duel.path}/seats/1", token=duel.tokens[1])
    assert (await js("playing"))["result"]["reason"] == "resigned"


async def test_it_works_under_a_proxys_prefix(js, tmp_path):
    public = "https://games.example/arcade"
    async with (
        LocalServer(tmp_path / "other", ManualClock(), public_url=public) as server,
        wire_to(f"{server.url}/arcade") as wire,
    ):
        assert b"export async function join" in (await wire.get("/v1/highwater.mjs")).body
        await sit(js, wire.url, await wire.duel())
        assert await js("(room.close(), room.seat)") == 0
