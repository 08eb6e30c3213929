from highwater.terminal.entering import SavePaths, Visit, come_back, watching
from highwater_protocol.replay import read_replay
from tests.support.terminal import RING, known_server, opponent, start, visiting


def position(room, seat):
    return room.state["game"]["players"][seat]["pos"]


async def test_a_duel_from_invitation_to_rematch(known):
    visit = await start(known, "duel", board=RING)
    async with visiting(known, visit) as screen:
        await screen.sees(f"/r/{visit.room}", "empty seat")
        await screen.press("i")
        await screen.sees("highwater join http", "serve --lan")
        await screen.press("c")
        assert screen.app.clipboard.endswith(f"/r/{visit.room}")
        async with opponent(known, visit.room) as right:
            await screen.sees("Your turn", "5:00")
            await screen.press("t", *"hi q", "enter")
            await screen.sees("left: hi q")
            await right.say("hello")
            await screen.sees("right: hello")
            await screen.press("x")
            await screen.sees("Give up")
            await screen.press(*"yes", "enter")
            await screen.sees("You lose.")
            await known.client.rematch(visit.room, right.token)
            await screen.sees("right wants a rematch")
            await screen.press("r")
            await screen.sees("right to move")
        assert screen.room.seats == [1]
        assert [ticket.seat for ticket in known.tickets(room=screen.room.id)] == [1]


async def test_one_move_is_queued_in_the_other_turn_and_the_latest_key_wins(known):
    visit = await start(known, "duel", board=RING)
    async with opponent(known, visit.room) as right, visiting(known, visit) as screen:
        await screen.sees("Your turn")
        await screen.press("right")
        await screen.sees("right to move")
        await screen.press("right", "left")
        await screen.sees("next ←")
        await right.act("left")
        await screen.until(lambda: position(screen.room, 0) == [0, 0])
        await right.act("left")
        await screen.sees("Your turn")
        assert "next" not in screen.text
        assert position(screen.room, 0) == [0, 0]


async def test_a_restart_is_shown_and_survived(server, known):
    visit = await start(known, "duel", board=RING, one_keyboard=True)
    async with visiting(known, visit) as screen:
        await screen.sees("online")
        await screen.press("t", *"once", "enter")
        await screen.sees("left: once")
        await server.stop()
        await screen.sees("Reconnecting")
        await screen.press("d")
        await server.start()
        await screen.sees("online", "Player 2 to move")
        assert position(screen.room, 0) == [0, 1]
        assert screen.text.count("left: once") == 1
        assert not screen.app.screen.query("Toast")


async def test_an_expired_room_gives_a_sentence_and_no_retries(server, known):
    visit = await start(known, "duel")
    await known.client.delete_room(visit.room, visit.tickets[0].host_token)
    async with visiting(known, visit) as screen:
        await screen.exits()
    [problem] = screen.app.problems
    assert "room" in problem


async def test_a_room_that_is_deleted_while_watched_says_so_and_stops_trying(server, known):
    made = await known.client.create_room("pacman-solo", name="left")
    async with visiting(known, Visit(made.id)) as screen:
        await screen.sees("online")
        assert "watching  ●" not in screen.text
        async with known.client.connect(made.id):
            await server.advance(1000)
            await screen.sees("1 watching")
        await known.client.delete_room(made.id, made.host_token)
        await screen.sees("closed")
        assert screen.room.live.failure.code == "no_such_room"
        await screen.stops_seeing("Invite")


async def test_a_spectator_can_take_a_free_seat_and_a_host_can_cancel(known):
    made = await known.client.create_room("pacman-duel")
    async with visiting(known, Visit(made.id)) as screen:
        await screen.sees("Take a seat")
        await screen.press("enter")
        await screen.sees("Name")
        await screen.press("enter")
        await screen.sees(" you")
        await screen.press("x")
        await screen.exits()
        assert not screen.app.way_back
    assert (await known.client.room(made.id)).state["seats"] == [None, None]

    visit = await start(known, "duel")
    async with visiting(known, visit) as screen:
        await screen.sees("Cancel")
        await screen.press("x")
        await screen.sees("Close this room?")
        await screen.press(*"yes", "enter")
        await screen.exits()
    assert visit.room not in [room.id for room in (await known.client.rooms()).rooms]
    assert known.tickets() == []


async def test_a_second_player_can_sit_down_at_the_same_keyboard(known):
    visit = await start(known, "duel", board=RING)
    async with visiting(known, visit) as screen:
        await screen.sees("Two here")
        await screen.press("2")
        await screen.sees("WASD", "arrows")
        await screen.press("q")
        await screen.exits()
        assert visit.room in screen.app.way_back
    assert len((await come_back(known, visit.room)).tickets) == 2


async def test_the_empty_seat_can_go_to_a_house_bot(live_server, tmp_path):
    async with (
        known_server(live_server.url, tmp_path / "config") as known,
        visiting(known, await start(known, "duel", board=RING)) as screen,
    ):
        await screen.sees("Bot")
        await screen.press("b")
        await screen.sees("random", "greedy", "expert")
        await screen.press("down", "enter")
        await screen.sees("Your turn", " bot")
        await screen.press("d")
        await screen.until(lambda: position(screen.room, 1) != [4, 4])


async def test_a_second_terminal_takes_the_free_seat_instead_of_the_first_ones(known):
    visit = await start(known, "duel")
    assert (await come_back(known, visit.room)).tickets == visit.tickets
    assert await come_back(known, visit.room, "another name") is None
    async with known.client.connect(visit.room, visit.tickets[0].token):
        assert await come_back(known, visit.room) is None


async def test_the_host_paces_a_simulation_and_repeats_its_seed(server, known):
    fields = {"options": {"max_steps": 3}, "pace": {"paused": True}}
    visit = await start(known, "milhouse", fields=fields)
    async with visiting(known, watching(known, visit.room)) as screen:
        await screen.sees("4 steps/s")
        first = screen.room
        await screen.press("full_stop")
        await screen.until(lambda: first.state["game"]["step"] == 1)
        await screen.press("plus")
        await screen.sees("8 steps/s")
        await screen.press("space")
        await screen.until(lambda: not first.state["paused"])
        await server.advance(1000)
        await screen.sees("Same seed")
        await screen.press("e")
        await screen.until(lambda: getattr(screen.app.screen, "room", first) is not first)
        await server.advance(1000)
        await screen.until(lambda: screen.room.state["status"] == "finished")
        assert screen.room.state["game"] == first.state["game"]


async def test_a_spectator_follows_a_repeating_simulation(server, known):
    made = await known.client.create_room(
        "milhouse", options={"max_steps": 1}, pace={"repeat": True}
    )
    async with visiting(known, Visit(made.id)) as screen:
        await screen.sees(made.id)
        first = screen.room
        while not first.state["next"]:
            await server.advance(1000)
            await screen.pilot.pause()
        await screen.until(lambda: getattr(screen.app.screen, "room", first) is not first)


async def test_everything_can_be_saved_from_a_key(known, tmp_path):
    visit = await start(known, "duel", board=RING, one_keyboard=True)
    client, room = known.client, visit.room
    (tmp_path / "0").write_text("precious")
    async with visiting(known, visit) as screen:
        await screen.sees("left to move")
        await screen.press("d")
        await screen.sees("Player 2 to move")
        for entry in range(4):
            await screen.press("v")
            await screen.sees("The replay")
            await screen.press(*["down"] * entry, "enter")
            await screen.fill("file", str(tmp_path / str(entry)))
            await screen.press("enter")
            if entry == 0:
                await screen.sees("0 exists")
                assert (tmp_path / "0").read_text() == "precious"
                await screen.press("enter")
            await screen.until(lambda: hasattr(screen.app.screen, "room"))
    assert [(tmp_path / str(entry)).read_text() for entry in range(4)] == [
        await client.board(room),
        await client.board(room, at="start"),
        await client.log(room),
        await client.replay(room),
    ]
    assert read_replay((tmp_path / "3").read_bytes()).steps


async def test_quitting_writes_the_files_and_reports_one_that_it_cannot(known, tmp_path):
    save_paths = SavePaths(tmp_path / "save.txt", tmp_path / "gone" / "game.log")
    async with visiting(known, await start(known, "solo"), save_paths) as screen:
        await screen.sees("Your turn")
        await screen.press("question_mark")
        await screen.sees("Steer with the arrows")
        await screen.press("ctrl+c")
        await screen.exits()
    assert save_paths.board.exists()
    [problem] = screen.app.problems
    assert "cannot write" in problem
