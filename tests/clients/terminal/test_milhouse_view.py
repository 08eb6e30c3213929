import asyncio
import os
import sys

from highwater.terminal.entering import RoomPlan, begin, find_game, watching
from tests.support.terminal import visiting


async def day(known, **fields):
    return await begin(known, RoomPlan(await find_game(known, "milhouse"), "host", fields))


async def test_a_host_watches_a_whole_day_in_80_by_24(server, known):
    async with visiting(known, await day(known, seed=3, options={"name": "[/]"})) as screen:
        await screen.sees("[/]  step 0")
        assert screen.text.count("▒" * 34) == 2  # the top wall and the bottom one
        assert screen.text.count("▟▙") == 40 + 1  # and one in the key
        await server.advance(1000)
        await screen.sees("step 4", "Kearney punches [/]", "Health     90", "Pants      27")
        assert (screen.text.count("▟▙"), screen.text.count("▗▖")) == (38 + 1, 2 + 1)
        await server.advance(60_000)
        await screen.sees("[/] was murdered by a pair of phantom pants.", "$61", "xx", "Seed 3")
        await screen.press("r")
        await screen.sees("[/]  step 0")


async def test_the_town_of_the_day_has_its_table(known):
    async with visiting(known, await day(known, daily=True)) as screen:
        await screen.sees("step 0 of 80")
        name = screen.room.name_of(0)
        await screen.room.resign()
        await screen.press("b")
        await screen.sees("The best of 2030-01-01", "People", name)


async def test_a_late_joiner_gets_the_story_and_a_large_window_a_large_town(server, known):
    room = await known.client.create_room("milhouse", seed=3)
    await server.advance(2000)
    async with visiting(known, watching(known, room.id), size=(124, 37)) as screen:
        await screen.sees("step 8", "4 Kearney punches Milhouse", "▒" * 68)


async def test_a_town_too_tall_for_the_window_follows_the_tailor(server, known):
    options = {"size": 25, "symbol": "@", "bullies": 200, "phantoms": 0, "punch_damage": 0}
    async with visiting(known, await day(known, seed=1, options=options), size=(60, 16)) as screen:
        for step in range(1, 9):
            await server.advance(250)
            await screen.sees(f"step {step}", "@")


async def test_a_player_drives_him(known):
    options = {"driven": True, "max_steps": 2, "bullies": 0}
    async with visiting(known, await day(known, seed=1, options=options)) as screen:
        for step in range(2):
            await screen.sees(f"step {step}", "Walk with the arrows")
            await screen.press(screen.room.state["legal"][0])
        await screen.sees("Night fell")


async def output_of(*arguments, home):
    program = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", "highwater", *arguments],
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"HIGHWATER_CONFIG_DIR": str(home)},
    )
    output, _ = await program.communicate()
    assert program.returncode == 0
    return output.decode().replace("\r\n", "\n")


async def test_plain_mode_shows_a_room_s_day_as_simulate_prints_it(live_server, tmp_path):
    settings = ["--seed", "3", "--set", "max_steps=6"]
    told = await output_of("simulate", *settings, home=tmp_path)
    shown = await output_of(
        "play", "milhouse", "--plain", "--server", live_server.url, *settings, home=tmp_path
    )
    *_, last_step, _ = told.strip().split("\n\n")
    town = "\n".join(last_step.splitlines()[:18])
    assert town.startswith("Step 6\nW W W")
    assert town in shown
    assert "Kearney punches Milhouse" in shown
    assert last_step.splitlines()[-1] in shown
    assert "Night fell" in shown
