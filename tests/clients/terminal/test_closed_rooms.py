"""What the terminal offers once the server's admin has stepped in."""

import pytest

from highwater.terminal.games.pet.search import pets_on
from tests.support.admin import ADMIN, administered
from tests.support.terminal import RING, known_server, start, visiting


@pytest.fixture
async def site(tmp_path):
    async with (
        administered(tmp_path / "data") as (server, wire),
        known_server(server.url, tmp_path / "config") as known,
    ):
        yield known, wire


@pytest.mark.parametrize("rival", ["never came", "was removed"])
async def test_there_is_no_rematch_without_a_rival(site, rival):
    known, wire = site
    visit = await start(known, "duel", board=RING)
    async with visiting(known, visit) as screen:
        await screen.sees("empty seat")
        if rival == "never came":
            await wire.post(f"/v1/admin/rooms/{visit.room}/close", {}, token=ADMIN)
        else:
            await known.client.join(visit.room, "right")
            await wire.post(f"/v1/admin/rooms/{visit.room}/seats/1/remove", {}, token=ADMIN)
        await screen.sees("admin", "Replay")
        assert [each for each in ("Play again", "Same seed") if each in screen.text] == []


async def test_a_closed_pet_has_no_menu_and_is_not_come_back_to(site):
    known, wire = site
    visit = await start(known, "pet")
    async with visiting(known, visit) as screen:
        await screen.sees("Buy food")
        await screen.room.act({"do": "sleep"})
        await screen.sees("Wake up", "Carers")
        await wire.post(f"/v1/admin/rooms/{visit.room}/close", {}, token=ADMIN)
        await screen.sees("admin closed", "Leave")
        await screen.stops_seeing("Carers")  # the footer is drawn a frame later
        assert [each for each in ("Wake up", "Play again") if each in screen.text] == []
        assert await screen.app.screen.prepare_to_leave() == []
    assert await pets_on(known) == []
