"""Services that ask for passwords, and give few rights."""

import asyncpg
import pytest

from highwater_server.server import CannotServe
from tests.support.services import Nats


@pytest.mark.parametrize(
    ("arguments", "in_url"),
    [
        (("--user", "node", "--pass", "p@ss/word"), "node:p%40ss%2Fword"),
        (("--auth", "a#b"), "a%23b"),
    ],
)
async def test_nats_takes_its_secret_from_the_url(start_node, arguments, in_url):
    with Nats(*arguments) as nats:
        with pytest.raises(CannotServe, match="Authorization Violation") as error:
            await start_node(nats=nats.url.replace("//", f"//{in_url}wrong@"))
        assert "wrong" not in error.value.message
        node = await start_node(nats=nats.url.replace("//", f"//{in_url}@"))
        assert (await node.wire.get("/readyz")).status == 200
        await node.stop()


async def test_a_role_needs_only_a_schema_of_its_own(start_node, database):
    db = await asyncpg.connect(database)
    await db.execute("CREATE ROLE modest LOGIN")
    as_modest = database.replace("//test@", "//modest@")
    with pytest.raises(CannotServe, match="permission denied"):
        await start_node(database=as_modest)
    await db.execute("CREATE SCHEMA highwater AUTHORIZATION modest")
    await db.close()
    wire = (await start_node(database=as_modest)).wire
    assert (await wire.move(await wire.duel()))["seq"] == 2
