import subprocess

from tests.support.admin import ADMIN, run_admin
from tests.support.servers import server_process
from tests.support.wire import until


async def test_any_node_manages_rooms_and_accounts_that_another_holds(start_node):
    owner, other = [await start_node(admin_token=ADMIN) for _ in range(2)]
    await until(lambda: all(node.services.cluster._bus.channels for node in (owner, other)))
    first, second = await owner.wire.duel(listed=False), await owner.wire.duel()
    removed = await other.wire.enter(first.id, first.tokens[1])
    watcher = await other.wire.enter(second.id)

    assert first.id in (await run_admin("rooms", "--unlisted", server=other)).stdout
    await run_admin("remove", first.id, "right", server=other)
    assert await removed.ending() == ("bad_token", 4401)
    await run_admin("close", second.id, "--reason", "Lunch", server=other)
    assert (await watcher.next())["events"][-1]["text"].endswith("Lunch")
    await run_admin("delete", second.id, "--yes", server=other)
    assert await watcher.ending() == ("no_such_room", 4404)

    lost = (await run_admin("new-account", "Team 3", server=other)).stdout.split()[-1]
    key = (await run_admin("new-key", "Team 3", server=other)).stdout.split()[-1]
    assert [(await other.wire.get("/v1/me", token=k)).status for k in (lost, key)] == [401, 200]
    assert (await other.wire.get("/v1/admin/accounts", token=key)).status == 401


def test_a_node_says_where_rooms_are_kept_and_shows_no_password(tmp_path, database, nats):
    urls = ["--database", database.replace("@", ":SECRET@")]
    urls += ["--nats", nats.url.replace("//", "//user:SECRET@")]
    with server_process(
        tmp_path / "unused", *urls, "--log-level", "debug", stderr=subprocess.STDOUT
    ) as process:
        process.terminate()
        output = process.banner + process.stdout.read()
    assert f"Rooms are kept in {database.replace('test@', '')}." in output
    assert "--admin-token" in output
    assert "SECRET" not in output
    assert not (tmp_path / "unused").exists()
