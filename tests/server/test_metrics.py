import asyncio
import time

from prometheus_client.parser import text_string_to_metric_families

from highwater_server.metrics import gauge
from highwater_server.store.sqlite.store import SqliteStore
from tests.durability.faulty_store import FaultyStore
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import wire_to


async def readings(wire):
    families = text_string_to_metric_families((await wire.get("/metrics")).body.decode())
    return {
        " ".join([sample.name.removeprefix("highwater_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


async def test_moves_commits_and_drops_are_counted(tmp_path):
    store = FaultyStore(SqliteStore(tmp_path))
    async with (
        LocalServer(tmp_path, ManualClock(), lambda: store, channel=False) as server,
        wire_to(server.url) as wire,
    ):
        server.services.metrics.sources.append(lambda: [gauge("nodes", "Added from outside", 3)])
        duel = await wire.duel()
        await wire.move(duel)
        await wire.move(duel, action="sideways")
        first = await wire.enter(duel.id, duel.tokens[0])
        await wire.enter(duel.id, duel.tokens[0])
        await first.ending()
        read = await readings(wire)
        assert (read["rooms"], read["moves_total"], read["nodes"]) == (1, 1, 3)
        assert read["dropped_sockets_total replaced"] == 1
        assert read["dropped_sockets_total too_slow"] == read["failed_commits_total"] == 0
        assert read["commit_seconds_bucket +Inf"] == read["commits_total"] > 0
        assert read["commit_seconds_sum"] > 0
        store.broken = True
        assert (await wire.move(duel)).status == 503
        read = await readings(wire)
        assert (read["failed_commits_total"], read["dropped_sockets_total busy"]) == (1, 1)


async def test_a_blocked_loop_shows(wire):
    time.sleep(0.4)  # noqa: ASYNC251 (longer than the probe's period)
    await asyncio.sleep(0.01)
    read = await readings(wire)
    assert read["loop_lag_seconds_count"] > read["loop_lag_seconds_bucket 0.1"]
