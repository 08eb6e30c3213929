"""Users' text stays text, wherever it is shown."""

from functools import partial

import pytest

from highwater.terminal import flows
from highwater.terminal.entering import Visit
from highwater_protocol.replay import read_replay
from tests.support.terminal import opponent, terminal, visiting

NAMES = ["[TAG] x [/] a\\", "<b>x</b> :smile:", "=1+1 __proto__"]


@pytest.mark.parametrize("name", NAMES)
async def test_a_name_is_shown_as_typed(known, name):
    made = await known.client.create_room("pacman-duel", name=name)
    async with (
        known.client.connect(made.id, made.token) as first,
        terminal(partial(flows.home, known), (120, 30)) as screen,
    ):
        await screen.sees(name)
        await screen.press("left", "enter")
        await screen.sees(f"with {name}")
        await screen.press("enter")
        await screen.sees(f"{name} to move", f"▶ {name}")
        await first.say(name)
        await screen.sees(f"{name}: ")
        await screen.pilot.resize_terminal(55, 24)  # with no panel, chat comes as a toast
        await screen.until(lambda: not screen.app.screen.query_one("#panel").display)
        await first.say("[b]!")
        await screen.sees(f"{name}: [b]!")
        await known.client.leave(made.id, 0, made.token)
        await screen.sees(f"{name} resigned")


async def test_a_replay_cannot_send_escape_codes_to_the_terminal(known):
    made = await known.client.create_room("pacman-duel", name="MARK")
    async with opponent(known, made.id):
        await known.client.leave(made.id, 0, made.token)
    text = (await known.client.replay(made.id)).replace("MARK", "\\u001b[2J")
    async with terminal(partial(flows.replay, read_replay(text.encode()))) as screen:
        await screen.sees("\N{REPLACEMENT CHARACTER}[2J resigned")
        assert "\x1b" not in screen.text


async def test_a_pets_name_is_shown_as_typed(known):
    made = await known.client.create_room("pet", name="[/]", options={"name": "[TAG] x"})
    async with visiting(known, Visit(made.id)) as screen:
        await screen.sees("[TAG] x")
