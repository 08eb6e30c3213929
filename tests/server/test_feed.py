"""The feed of a client's own games, and the lobby's knowledge of who is still waiting."""

from tests.support.arena import TINY, accounts, next_game, resign, with_time
from tests.support.wire import SMALL, Duel, until


async def test_a_guest_is_told_of_a_friend_a_turn_a_result_and_a_rematch(wire):
    room = await wire.create(name="left", options=SMALL)
    feed = await wire.feed(**{room["id"]: room["token"]})
    [game] = await feed.shows("games", {"status": "waiting", "seat": 0, "call": None})
    assert game["made_at"] > 1_700_000_000
    friend = await wire.post(f"/v1/rooms/{room['id']}/seats", {"name": "right"})
    duel = Duel(room["id"], room["host_token"], [room["token"], friend["token"]])
    for call in ("begin", None, "move", None, "move"):
        await feed.shows("games", {"status": "playing", "call": call})
        await wire.move(duel)
    await wire.delete(f"{duel.path}/seats/1", token=friend["token"])
    await wire.post(f"{duel.path}/rematch", token=friend["token"])
    [game] = await feed.shows("games", {"call": "rematch"})
    assert game["result"]["winner"] == 0
    await wire.delete(duel.path, token=duel.host)
    await feed.shows("games")


async def test_a_feed_reads_rooms_after_a_restart_without_loading_them(wire, server):
    duel = await wire.duel(clock=None)
    for _ in range(3):
        await wire.move(duel)
    (await server.hub.find(duel.id)).park()
    await server.restart()
    feed = await wire.feed(**{duel.id: duel.tokens[1]})
    await feed.shows("games", {"call": "move"})
    assert duel.id not in server.hub.rooms
    await wire.move(duel)
    await feed.shows("games", {"call": None})


async def test_a_wrong_token_or_key_shows_nothing_and_a_bad_message_is_explained(wire, server):
    duel = await wire.duel()
    feed = await wire.feed("hw_key_wrong", **{duel.id: "wrong", "BCDFGH": "gone", "?": ""})
    assert feed.latest == {"type": "feed", "games": [], "tournaments": []}
    await feed.send(type="follow", rooms=[{"room": duel.id, "token": ""}] * 51)
    assert await feed.ending() == ("bad_message", 4400)
    await feed.raw.close()
    await until(lambda: not server.hub.news.followers and not server.hub.news.awaited)


async def test_an_account_is_told_of_its_tournament_game_of_being_out_and_of_deletion(wire, server):
    async with accounts(server.url, "one", "two", "three", "four") as players:
        one = players[0]
        feed = await wire.feed(one.key)
        cup = (await one.create_tournament("cup", format="knockout", options=TINY)).id
        for player in players:
            await player.enter(cup)
        await feed.shows("tournaments", {"id": cup, "name": "cup", "stage": "waiting"})
        await one.start_tournament(cup)
        for _ in range(2):
            [room] = await with_time(server, next_game(one, cup))
            await feed.shows("games", {"room": room, "event": cup, "call": "begin"})
            await resign(one, room)
        await feed.shows("tournaments", {"stage": "out"})
        await one.delete_tournament(cup)
        await feed.shows("tournaments")


async def test_a_revoked_key_is_told_no_more(wire, server):
    async with accounts(server.url, "one") as (one,):
        feed = await wire.feed(one.key)
        room = await one.create_room("pacman-duel", name="one")
        await feed.shows("games", {"room": room.id})
        await one.revoke_key()
        await feed.shows("games")


async def test_the_lobby_can_leave_out_rooms_whose_players_have_gone(wire, server):
    async def offered():
        lobby = await wire.get("/v1/rooms?status=waiting&attended=true")
        return [room["id"] for room in lobby["rooms"]]

    _, elsewhere, present = [await wire.create(name="left", options=SMALL) for _ in range(3)]
    await wire.enter(present["id"], present["token"])
    feed = await wire.feed(**{elsewhere["id"]: elsewhere["token"]})
    assert await offered() == [present["id"], elsewhere["id"]]
    await feed.raw.close()
    await until(lambda: not server.hub.news.awaited)
    assert await offered() == [present["id"]]
