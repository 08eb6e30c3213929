from functools import partial

from highwater.terminal import flows
from highwater.terminal.entering import SavePaths
from highwater.terminal.plans import Plan
from tests.support.terminal import CORRIDOR, RING, start, terminal


def home(known, size=(80, 24)):
    return terminal(partial(flows.home, known), size)


async def test_every_game_is_offered_and_can_be_started_with_enter_alone(known):
    games = await known.client.games()
    async with home(known) as screen:
        await screen.sees(*(game.title for game in games))
        for game in games:
            await screen.press("enter")
            if game.presets:
                await screen.sees(game.presets[0].title)
                await screen.press("enter")
            if game.seats < 2 or not game.presets:
                await screen.sees("Your name" if game.seats < 2 else "Play a friend")
                await screen.press("enter")
            await screen.sees("online")
            assert screen.room.game == game.name
            await screen.press("escape")
            await screen.sees("Your rooms")
            await screen.press("j")
        await screen.press("q")
        await screen.exits()
    assert len(known.tickets()) == len(games)


async def test_enter_does_not_overtake_an_arrow_typed_just_before_it(known):
    games = await known.client.games()
    async with home(known) as screen:
        await screen.sees("Lobby")
        screen.tap("down")
        screen.tap("enter")
        await screen.sees("Your name", f"─ {games[1].title} ─")


async def test_the_form_sets_options_and_stays_open_until_they_are_right(known):
    async with home(known) as screen:
        await screen.sees("Lobby")
        await screen.press("enter")
        await screen.sees("More:")
        await screen.press("left", "end", "enter")
        await screen.sees("Your name")
        await screen.fill("name", "left")
        await screen.fill("rows", "many")
        await screen.press("enter")
        await screen.sees('Rows must be a number, not "many"')
        await screen.fill("rows", "700")
        await screen.press("enter")
        await screen.sees("Rows must be from")
        await screen.fill("rows", "7")
        await screen.fill("seed", "12")
        await screen.fill("bank_s", "60")
        await screen.fill("password", " two words ")
        await screen.fill("cols", "9")
        await screen.press("down", "space", "enter")
        await screen.sees("Waiting for a player", "1:00")
        room = await known.client.room(screen.room.id)
    assert (room.options["rows"], room.options["cols"], room.options["wrap"]) == (7, 9, True)
    assert (await known.client.join(room.id, "right", password=" two words ")).seat == 1
    assert known.keyring.setting("name") == "left"


async def test_a_locked_room_in_the_lobby_asks_for_its_password(known):
    await known.client.create_room("pacman-duel", name="long gone")
    made = await known.client.create_room("pacman-duel", name="left", password="open up")
    async with known.client.connect(made.id, made.token), home(known) as screen:
        await screen.sees("join, locked")
        assert "long gone" not in screen.text
        await screen.press("left", "enter")
        await screen.sees("Password")
        await screen.fill("password", "wrong")
        await screen.press("enter")
        await screen.sees("That is not this room's password")
        await screen.fill("password", "open up")
        await screen.press("enter")
        await screen.sees("left to move")
        assert screen.room.seats == [1]


async def test_a_code_opens_a_full_room_for_watching_and_a_wrong_one_is_explained(known):
    made = await known.client.create_room("pacman-solo", name="left", listed=False)
    async with home(known) as screen:
        await screen.sees("Lobby")
        await screen.press("c")
        await screen.fill("room", "222222")
        await screen.press("enter")
        await screen.until(lambda: "room" in screen.app.screen.problem.text)
        await screen.fill("room", made.id.lower())
        await screen.press("enter")
        await screen.sees("left to move")
        assert screen.room.seats == []


async def test_own_rooms_lead_back_to_the_seat(known):
    visit = await start(known, "solo")
    async with home(known, (50, 24)) as screen:
        await screen.sees("playing")
        await screen.press("right", "enter")
        await screen.sees("Your turn")
        assert (screen.room.id, screen.room.seats) == (visit.room, [0])


async def test_without_colour_the_highlight_still_shows(known, monkeypatch):
    def marked_text():
        segments = [segment for strip in screen.strips for segment in strip]
        return "".join(
            each.text for each in segments if each.style and each.style.underline
        ).strip()

    monkeypatch.setenv("NO_COLOR", "1")
    async with home(known) as screen:
        await screen.sees("Lobby")
        await screen.press("down")
        await screen.until(lambda: marked_text() == "Pac-Man solo")


async def test_the_home_screen_says_when_the_server_has_gone(server, known):
    async with home(known) as screen:
        await screen.sees("None yet")
        await server.stop()
        screen.app.screen.reload()
        await screen.sees("Cannot reach")
        await server.start()
        screen.app.screen.reload()
        await screen.stops_seeing("Cannot reach")


async def test_the_menu_refuses_other_keys_plays_a_game_and_comes_back(known, tmp_path):
    save_paths = SavePaths(tmp_path / "save.txt", tmp_path / "game.log")
    plan = Plan(fields={"options": {"board": CORRIDOR}}, save_paths=save_paths)
    async with terminal(partial(flows.menu, known, plan)) as screen:
        await screen.sees("Single player", "Two players", "Exit")
        await screen.press("4")
        await screen.sees('"4" is not on the menu', "Single player")
        await screen.press("1")
        await screen.sees("Your turn")
        room = screen.room
        for key, score in zip(("right", "d", "l", "D"), (100, 200, 300, 400), strict=True):
            await screen.press(key)
            await screen.sees(f"  {score}")
        await screen.sees("You win!")
        await screen.press("enter")
        await screen.sees("Single player")
        await screen.press("3")
        await screen.exits()
    assert save_paths.log.read_text() == await known.client.log(room.id)
    assert save_paths.board.read_text() == await known.client.board(room.id)


async def test_two_players_share_the_keyboard_and_the_rematch(known):
    plan = Plan(name="left", fields={"options": {"board": RING}})
    async with terminal(partial(flows.menu, known, plan)) as screen:
        await screen.sees("Two players")
        await screen.press("2")
        await screen.sees("At this keyboard")
        await screen.press("enter")
        await screen.sees("WASD", "arrows", "left to move")
        first = screen.room
        assert first.clock is None
        for one, two in [("d", "left")] * 4 + [("s", "up")] * 3:
            await screen.press(one)
            await screen.sees("Player 2 to move")
            await screen.press(two)
            await screen.stops_seeing("Player 2 to move")
        await screen.sees("A draw.")
        await screen.press("r")
        await screen.sees("Player 2 to move")
        assert screen.room.id != first.id
        assert screen.room.seats == [1, 0]
