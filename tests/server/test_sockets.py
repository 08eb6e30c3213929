import aiohttp
import msgpack
import pytest

from highwater_protocol.ops import apply_ops
from tests.support.wire import until


async def test_everyone_gets_the_same_diff_in_their_own_encoding(wire):
    duel = await wire.duel()
    left = await wire.enter(duel.id, duel.tokens[0])
    right = await wire.enter(duel.id, duel.tokens[1], binary=False)
    watcher = await wire.enter(duel.id)
    assert [(s.snapshot["seat"], s.snapshot["last_id"]) for s in (left, right, watcher)] == [
        (0, 0),
        (1, 0),
        (None, None),
    ]
    state = watcher.snapshot["state"]
    diff = await left.ask(type="act", id=1, action=state["legal"][0])
    assert diff == await right.next() == await watcher.next()
    assert (diff["seq"], diff["by"], set(diff)) == (2, [0, 1], {"type", "seq", "ops", "by"})
    apply_ops(state, diff["ops"])
    assert state == await wire.state(duel.id) == (await watcher.ask(type="sync"))["state"]
    await wire.move(duel)
    assert (await watcher.next())["by"] == [1, None]


async def test_each_act_gets_exactly_one_answer_in_order(wire):
    duel = await wire.duel()
    left = await wire.enter(duel.id, duel.tokens[0])
    legal = left.snapshot["state"]["legal"][0]
    for act_id, action in [(1, "sideways"), (1, legal), (1, legal), (2, legal), (5, legal)]:
        await left.send(type="act", id=act_id, action=action)
    answers = [m for m in await left.backlog() if m["type"] != "presence"]
    assert [(m["type"], m.get("id"), m.get("code")) for m in answers] == [
        ("error", 1, "illegal_action"),
        ("diff", None, None),
        ("ack", 1, None),
        ("error", 2, "not_your_turn"),
        ("error", 5, "id_conflict"),
    ]
    assert answers[-1]["last_id"] == 1


@pytest.mark.parametrize(
    "frame",
    [
        b"\xc1",
        b"",
        "text after binary",
        msgpack.packb([1]),
        msgpack.packb({"type": []}),
        msgpack.packb({"type": "hello"}),
        msgpack.packb({"type": "act", "action": "up"}),
        msgpack.packb({"type": "act", "id": True, "action": "up"}),
        msgpack.packb({"type": "ping", "extra": 1}),
        b"\x81\xa1a" + b"\x91" * 1000 + b"\x00",
    ],
    ids=range(10),
)
async def test_a_bad_message_gets_an_error_and_the_socket_stays_open(wire, frame):
    duel = await wire.duel()
    socket = await wire.enter(duel.id, duel.tokens[0])
    await (socket.raw.send_str if isinstance(frame, str) else socket.raw.send_bytes)(frame)
    assert (await socket.next())["code"] == "bad_message"
    assert (await socket.ask(type="sync"))["seq"] == 1


@pytest.mark.parametrize(
    ("sent_id", "action", "answered_id"),
    [(1, '"\\ud800"', 1), (1, "NaN", 1), (1, "[" * 20 + "]" * 20, 1), (2**64, '"up"', None)],
)
async def test_an_act_with_an_unfit_value_is_answered_by_its_id(wire, sent_id, action, answered_id):
    duel = await wire.duel()
    socket = await wire.enter(duel.id, duel.tokens[0], binary=False)
    await socket.raw.send_str(f'{{"type": "act", "id": {sent_id}, "action": {action}}}')
    answer = await socket.next()
    assert (answer["code"], answer["id"]) == ("bad_message", answered_id)


async def test_a_spectator_can_neither_act_nor_chat(wire):
    duel = await wire.duel()
    watcher = await wire.enter(duel.id)
    refused = await watcher.ask(type="act", id=1, action="up")
    assert (refused["code"], refused["id"]) == ("spectator", 1)
    assert (await watcher.ask(type="chat", text="hi"))["code"] == "spectator"


async def test_chat_is_checked_and_kept_for_latecomers_outside_the_state(wire):
    duel = await wire.duel()
    left = await wire.enter(duel.id, duel.tokens[0])
    for text in ("x" * 501, "\x1b[2J"):
        assert (await left.ask(type="chat", text=text))["code"] == "bad_request"
    await left.ask(type="chat", text="good luck")
    late = (await wire.enter(duel.id)).snapshot
    assert (late["seq"], late["chat"]) == (1, [{"seat": 0, "name": "left", "text": "good luck"}])


async def test_a_bad_greeting_is_told_why_and_closed_for_good(server, wire):
    duel = await wire.duel()
    for room, hello, ending in [
        (duel.id, {"type": "ping"}, ("bad_message", 4400)),
        (duel.id, {"type": "hello", "token": 7}, ("bad_message", 4400)),
        (duel.id, {"type": "hello", "token": "hw_seat_wrong"}, ("bad_token", 4401)),
        ("BCDFGH", {"type": "hello"}, ("no_such_room", 4404)),
    ]:
        socket = await wire.open(room)
        await socket.send(**hello)
        assert await socket.ending() == ending
    await until(lambda: not server.services.peers.open)
    silent = await wire.open(duel.id, binary=False)
    await server.advance(10_000)
    assert await silent.ending() == ("bad_message", 4400)


async def test_a_new_socket_replaces_the_old_and_outlives_it(server, wire):
    duel = await wire.duel()
    first = await wire.enter(duel.id, duel.tokens[0])
    second = await wire.enter(duel.id, duel.tokens[0])
    assert await first.ending() == ("replaced", 4409)
    await until(lambda: len(server.services.peers.open) == 1)
    await server.advance(2000)
    assert (await wire.enter(duel.id)).snapshot["online"] == [True, False]
    action = second.snapshot["state"]["legal"][0]
    assert (await second.ask(type="act", id=1, action=action))["by"] == [0, 1]


async def test_presence_comes_at_most_once_a_second(server, wire):
    duel = await wire.duel()
    left = await wire.enter(duel.id, duel.tokens[0])
    assert await left.backlog() == [{"type": "presence", "online": [True, False], "watchers": 0}]
    others = [await wire.enter(duel.id, token) for token in (None, None, duel.tokens[1])]
    await server.advance(999)
    assert await left.backlog() == []
    await server.advance(1)
    assert await left.backlog() == [{"type": "presence", "online": [True, True], "watchers": 2}]
    await server.advance(5000)
    assert await left.backlog() == []
    await others[2].raw.close()
    assert (await left.next(presence=True))["online"] == [True, False]


async def test_a_silent_socket_is_dropped_within_45_seconds_and_one_that_answers_is_not(
    server, wire
):
    duel = await wire.duel(clock=None)
    alive = await wire.enter(duel.id, duel.tokens[0], autoping=False)
    await wire.enter(duel.id, duel.tokens[1], autoping=False)
    for _ in range(3):
        await server.advance(15_000, heartbeats=True)
        while (await alive.raw.receive()).type is not aiohttp.WSMsgType.PING:
            pass
        await alive.raw.pong()
        await until(lambda: any(peer.silent_rounds == 0 for peer in server.services.peers.open))
    await until(lambda: list(server.hub.rooms[duel.id].audience.players) == [0])
    assert server.services.peers.dropped["silent"] == 1


@pytest.mark.parametrize("binary", [True, False])
async def test_frames_of_every_length_form_are_read_by_another_implementation(wire, binary):
    room = await wire.create(options={"rows": 100, "cols": 100})
    socket = await wire.enter(room["id"], binary=binary)
    assert socket.snapshot["state"] == await wire.state(room["id"])
    assert await socket.ask(type="ping") == {"type": "pong"}


async def test_a_real_time_game_waits_for_its_player_and_for_a_pause(server, wire):
    room = await wire.create("pacman-arcade", name="me", seed=1)
    path = f"/v1/rooms/{room['id']}"

    async def ticks_in_a_second():
        before = (await wire.state(room["id"]))["game"]["tick"]
        await server.advance(1000)
        return (await wire.state(room["id"]))["game"]["tick"] - before

    player = await wire.enter(room["id"], room["token"])
    assert await ticks_in_a_second() == 0
    await player.ask(type="act", id=1, action="left")
    assert await ticks_in_a_second() == 8
    await player.raw.close()
    await until(lambda: not server.hub.rooms[room["id"]].audience)
    assert ((await wire.state(room["id"]))["paused"], await ticks_in_a_second()) == (True, 0)
    await wire.enter(room["id"], room["token"])
    assert await ticks_in_a_second() == 8
    await wire.post(f"{path}/control", {"do": "pause"}, token=room["token"])
    assert await ticks_in_a_second() == 0
    await wire.post(f"{path}/control", {"do": "resume"}, token=room["token"])
    await server.restart()
    assert await ticks_in_a_second() == 0
