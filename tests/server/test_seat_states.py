"""Games with a state for each seat: turns, clocks, teams and leavers."""

import json

import pytest

from highwater import Client, play_game
from highwater_protocol.replay import read_replay
from tests.support.auction import AuctionRoom
from tests.support.servers import server_process
from tests.support.wire import wire_to

pytestmark = pytest.mark.usefixtures("outside_games")

CLOCK = {"move_s": 1, "bank_s": 10}


async def test_each_awaited_seat_has_its_own_turn_and_legal(wire):
    room = await AuctionRoom.open(wire)
    await room.play(1)
    public, *states = [await room.state(seat) for seat in (None, 0, 1, 2)]
    assert (public["waiting"], public["turn"], public["legal"]) == ([0, 2], None, None)
    assert "private" not in public
    assert [state["turn"] for state in states] == [0, None, 2]
    assert [s["legal"] for s in states] == [
        s["private"]["hand"] if s["legal"] else None for s in states
    ]
    assert states[1]["legal"] is None
    assert (await room.act(1, states[1]["private"]["hand"][0])).refusal == (409, "not_your_turn")
    await room.play(0)
    assert [(await room.state(seat))["turn"] for seat in (None, 0, 1, 2)] == [2, 2, 2, 2]


async def test_a_seat_shows_no_secret_while_it_can_still_change_hands(wire):
    made = await wire.create("auction", name="early")
    assert (await wire.get(f"/v1/rooms/{made['id']}", token=made["token"]))["state"][
        "private"
    ] == {}


async def test_each_clock_runs_until_its_own_seat_moves(server, wire):
    room = await AuctionRoom.open(wire, clock=CLOCK)
    await room.play(0, 1, 2)
    for seat in range(2):
        await server.advance(3000)
        await room.play(seat)
    await server.restart()
    clock = (await room.read())["clock"]
    assert (clock["bank_ms"], clock["elapsed_ms"]) == ([8000, 5000, 10_000], 6000)
    await server.advance(4999)
    assert (await room.state())["waiting"] == [2]
    await server.advance(1)
    view = await room.read()
    assert (view["state"]["left"], view["state"]["waiting"]) == ([2], [0, 1])
    assert (view["clock"]["bank_ms"], view["clock"]["elapsed_ms"]) == ([8000, 5000, 0], 0)


async def test_seats_that_run_out_together_both_lose(server, wire):
    room = await AuctionRoom.open(wire, {"goes_on": False}, clock=CLOCK)
    await room.play(0, 1, 2, 1)
    await server.advance(11_000)
    state = await room.state()
    assert state["result"]["outcomes"] == ["loss", "win", "loss"]
    assert state["ending"] == "p0 and p2 ran out of time."


async def test_a_leaver_loses_though_it_leads_and_the_best_who_stayed_wins(wire):
    room = await AuctionRoom.open(wire, {"seats": 4, "rounds": 3}, seed=1)
    await room.play(*range(4))
    leader = (await room.state())["game"]["points"].index(1)
    first, second, *stayers = leader, *(seat for seat in range(4) if seat != leader)
    for seat in (first, second):
        assert (await room.resign(seat)).status == 204
    assert (await room.resign(first)).refusal == (409, "not_playing")
    assert (await room.act(first, "x")).refusal == (409, "not_your_turn")
    await room.play(*stayers * 2)
    result = (await room.state())["result"]
    assert [result["ranks"][seat] for seat in (first, second)] == [4, 3]
    assert [result["outcomes"][seat] for seat in (first, second)] == ["loss", "loss"]
    assert sorted(result["outcomes"][seat] for seat in stayers) in (["draw"] * 2, ["loss", "win"])


async def test_a_resignation_costs_the_team_the_game_and_a_rematch_keeps_partners(wire):
    room = await AuctionRoom.open(wire, {"seats": 4, "pairs": True, "goes_on": False})
    await room.resign(2)
    state = await room.state()
    assert state["teams"] == [0, 1, 0, 1]
    assert state["result"]["outcomes"] == ["loss", "win", "loss", "win"]
    assert state["result"]["ranks"] == [3, 1, 3, 1]
    for token in room.tokens:
        again = (await wire.post(f"{room.path}/rematch", token=token))["next"]
    assert [seat["name"] for seat in (await wire.state(again))["seats"]] == ["p1", "p2", "p3", "p0"]


async def test_once_all_have_left_the_game_is_over(wire):
    room = await AuctionRoom.open(wire, {"seats": 2})
    for seat in (1, 0):
        await room.resign(seat)
    result = (await room.state())["result"]
    assert (result["outcomes"], result["ranks"]) == (["loss", "loss"], [1, 2])


async def test_a_sealed_move_survives_a_kill(tmp_path):
    with server_process(tmp_path) as process:
        async with wire_to(process.url) as wire:
            room = await AuctionRoom.open(wire)
            await room.play(1)
            before = [await room.state(seat) for seat in range(3)]
    with server_process(tmp_path) as process:
        async with wire_to(process.url) as wire:
            room = AuctionRoom(wire, room.id, room.host, room.tokens)
            assert [await room.state(seat) for seat in range(3)] == before
            await room.play(0, 2)
            assert before[1]["private"]["sealed"] in (await room.state())["game"]["shown"]


async def test_a_client_plays_house_bots_and_replays_from_any_seat(server):
    async with Client(server.url) as client:
        made = await client.create_room("auction", name="me")
        seen = {}
        async with client.connect(made.id, made.token) as room:
            room.listen(lambda _: seen.update({room.seq: json.dumps(room.state)}))
            for _ in range(2):
                await client.seat_house_bot(made.id, made.host_token, "random")
            while not (await room.wait_for(lambda s: room.my_turn or s["result"]))["result"]:
                await room.act(room.state["legal"][0])
        own = read_replay((await client.replay(made.id, seat=0)).encode())
        everything = read_replay((await client.replay(made.id, seat="all")).encode())
        assert "plays card-" in await client.log(made.id)
    assert len(seen) > 12
    for seq, state in seen.items():
        assert own.state_at(seq) == json.loads(state)
        assert everything.state_at(seq)["revealed"][0] == own.state_at(seq)["private"]


def test_offline_a_failing_bot_drops_out_and_a_model_holds_only_its_own_cards():
    hands = {}

    def move(turn):
        hands.setdefault(turn.seat, set(turn.legal))
        model = turn.model()
        assert (model.turn, model.legal) == (turn.seat, turn.legal)
        others = set().union(*(hand for seat, hand in hands.items() if seat != turn.seat))
        secret = others - set(turn.state["game"]["shown"])
        assert not any(card in repr((model._rules.dump(), turn.state)) for card in secret)
        while model.result is None:
            model.step(model.legal[0])
        return turn.legal[0]

    played = play_game(move, lambda turn: "cheat", move, game="auction", record=True)
    assert [fault and fault.kind for fault in played.faults] == [None, "illegal", None]
    assert (played.moves, played.result.ranks[1]) == ((4, 1, 4), 3)
    assert set(read_replay(played.replay).state_at(0)["revealed"][2]["hand"]) == hands[2]
