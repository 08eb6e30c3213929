"""Who may see what in a game with secrets."""

import random

import pytest

from highwater import Client, Refusal
from highwater_games.engine import transcripts, visibility
from highwater_server.http import call
from highwater_server.rooms import audience, history
from tests.support.auction import AuctionRoom
from tests.support.secrets import leaks

pytestmark = pytest.mark.usefixtures("outside_games")


def trusting(setup, progress, wanted, token, account):
    return progress.seat_of(token) if wanted is None else wanted


def mixing(complete, viewer):
    return visibility.diff_for(complete, viewer) | {"more": complete["ops"]}


PLANTED = {
    "a private event goes to all": (visibility, "_is_for", lambda event, viewer: True),
    "the log shows sealed moves": (transcripts, "may_see_action", lambda *_, **__: True),
    "any view can be asked for": (call, "choose_viewer", trusting),
    "a replay shows all": (history, "replay_line", lambda diff, *_: repr(diff).encode()),
    "a socket gets another's ops": (audience, "diff_for", mixing),
}


@pytest.mark.parametrize("seed", range(4))
async def test_no_viewer_can_get_another_seats_secret(wire, seed):
    assert await leaks([wire], random.Random(seed)) == set()


@pytest.mark.parametrize("leak", PLANTED)
async def test_a_planted_leak_is_found(wire, monkeypatch, leak):
    monkeypatch.setattr(*PLANTED[leak])
    assert await leaks([wire], random.Random(0))


async def test_everything_opens_once_the_game_is_over(wire):
    room = await AuctionRoom.open(wire, {"goes_on": False})
    hand = (await room.state(1))["private"]["hand"]
    for path in ("/replay?seat=1", "/replay?seat=all", "/board", "?seat=1"):
        assert (await wire.get(room.path + path, token=room.host)).refusal == (401, "bad_token")
    assert (await wire.get(f"{room.path}/replay?seat=1", token=room.tokens[1])).status == 200
    assert (await wire.get(f"{room.path}/replay?seat=3")).refusal == (404, "not_found")
    await room.resign(0)
    for path in ("/replay?seat=1", "/replay?seat=all", "/board", "?seat=1"):
        assert hand[0] in repr((await wire.get(room.path + path)).body)
    assert hand[0] not in repr((await wire.get(f"{room.path}/replay?seat=0")).body)


async def test_open_viewing_is_told_to_the_players_and_shows_everything_live(server, wire):
    closed, room = await AuctionRoom.open(wire), await AuctionRoom.open(wire, open_viewing=True)
    assert (await room.state(0))["open_viewing"]
    async with Client(server.url) as client:
        with pytest.raises(Refusal, match="once it is over"):
            await client.connect(closed.id, seat="all").__aenter__()
        async with client.connect(room.id, seat="all") as watching:
            await room.play(2)
            await watching.wait_for(lambda state: state["revealed"][2]["sealed"])
            assert watching.state["revealed"] == [
                (await room.state(n))["private"] for n in range(3)
            ]
            assert watching.seat is None


async def test_spectators_share_one_encoded_frame(wire, monkeypatch):
    room, packed, pack = await AuctionRoom.open(wire), [], audience.pack
    sockets = [await wire.enter(room.id, token) for token in (*room.tokens, None, None, None)]
    monkeypatch.setattr(audience, "pack", lambda value: packed.append(value) or pack(value))
    await room.play(0)
    assert {(await socket.next())["type"] for socket in sockets} == {"diff"}
    assert sum(message["type"] == "diff" for message in packed) == 4
