import json
import re
import subprocess

from tests.support.admin import administered, run_admin
from tests.support.servers import server_process
from tests.support.wire import SMALL, wire_to


async def test_a_host_with_no_token_gets_in_through_the_data_folder_alone(tmp_path, server):
    data = tmp_path / "host"
    with server_process(data, stderr=subprocess.PIPE) as process:
        link = (await run_admin("link", "--data", data)).stdout.strip()
        token = link.removeprefix(f"{process.url}/admin#token=")
        async with wire_to(process.url) as wire:
            assert (await wire.get("/v1/admin/rooms", token=token)).status == 200
            assert (await wire.get("/v1/admin/rooms")).status == 401
        assert (data / "admin.json").stat().st_mode & 0o077 == 0
        elsewhere = await run_admin("rooms", "--data", data, "--server", server.url)
        assert (elsewhere.exit_code, "HIGHWATER_ADMIN_TOKEN" in elsewhere.stderr) == (1, True)
        process.terminate()
        assert token not in process.banner + "".join(process.communicate())
    assert "no server of yours" in (await run_admin("rooms", "--data", data)).stderr


async def test_rooms_are_listed_closed_and_deleted(tmp_path):
    async with administered(tmp_path) as (server, wire):
        duel = await wire.duel(("same", "Same"), listed=False)
        waiting = await wire.create(name="alone", options=SMALL)

        def admin(*arguments):
            return run_admin(*arguments, server=server)

        [_, row] = (await admin("rooms", "--unlisted")).stdout.splitlines()
        assert re.fullmatch(f"{duel.id} +pacman-duel +playing +no +0: same, 1: Same", row)
        first = await admin("rooms", "--json", "--limit", 1)
        assert (json.loads(first.stdout)["id"], "more" in first.stderr) == (waiting["id"], True)

        assert "more than one" in (await admin("remove", duel.id, "same")).stderr
        await admin("remove", duel.id, 1)
        assert (await wire.state(duel.id))["result"]["winner"] == 0
        await admin("remove", waiting["id"], "ALONE")
        await admin("close", f"http://games.test/r/{waiting['id']}", "--reason", "Lunch")
        state = await wire.state(waiting["id"])
        assert (state["seats"], state["ending"][-5:]) == ([None, None], "Lunch")
        assert (await admin("delete", duel.id)).exit_code == 1  # it asks first
        assert (await admin("delete", duel.id, "--yes")).exit_code == 0
        assert (await wire.get(duel.path)).status == 404


async def test_a_lost_key_is_replaced_by_name(tmp_path):
    async with administered(tmp_path, registration=False) as (server, wire):
        await run_admin("new-account", "Team 3", "--bot", server=server)
        key = (await run_admin("new-key", "team 3", server=server)).stdout.split()[-1]
        me = await wire.get("/v1/me", token=key)
        assert (me["name"], me["bot"]) == ("Team 3", True)
        await run_admin("revoke-key", me["id"], server=server)
        assert "revoked  Team 3" in (await run_admin("accounts", server=server)).stdout
        assert (await run_admin("new-key", "Team", server=server)).exit_code == 1
