"""Nodes that die or freeze, and services that go away. Leases lapse in real time here."""

import asyncio
import time

import pytest

from highwater_server.store.postgres.leases import LEASE_MS, RENEWAL_MS
from tests.cluster import chaos
from tests.cluster.processes import node_processes
from tests.cluster.steps import ROOMY, eventually, play, seat_both
from tests.support.services import Nats, Postgres
from tests.support.wire import wire_to

pytestmark = pytest.mark.timeout(300)


async def test_a_frozen_owner_loses_its_room_and_costs_nobody_a_move_or_time(
    tmp_path, database, nats, start_node
):
    async with node_processes(1, tmp_path, database, nats.url) as [old], wire_to(old.url) as stale:
        new = (await start_node()).wire
        duel = await stale.duel(options=ROOMY, clock={"move_s": 60, "bank_s": 60})
        players = await seat_both(duel, new, new)
        await play(players, 2)
        began = time.monotonic()
        forgotten = await stale.enter(duel.id)
        old.freeze()
        # These wait in the frozen node's buffers, and are the first thing that it reads.
        *_, other_way = players[0].state["legal"]
        move = {"action": other_way}
        late = asyncio.gather(
            stale.post(f"{duel.path}/actions", move, token=duel.tokens[0]), stale.get(duel.path)
        )
        await players[0].until(lambda: len(players[0].snapshots) == 2)
        excused_ms = (time.monotonic() - began) * 1000 - players[0].snapshots[1]["clock"][
            "elapsed_ms"
        ]
        assert excused_ms > LEASE_MS - RENEWAL_MS
        await play(players, 3)
        old.thaw()
        assert [reply.refusal for reply in await late] == [(503, "unavailable")] * 2
        assert (await forgotten.ending())[1] in (1012, 1013)
        await eventually(lambda: stale.get("/readyz"), lambda reply: reply.status == 200)
        view = await stale.get(duel.path)
        assert (view["seq"], view["state"]) == (6, players[0].state)
        assert view["clock"]["bank_ms"] == [60_000, 60_000]


@pytest.mark.parametrize("service", ["database", "nats"])
async def test_without_a_service_a_node_is_unready_and_then_recovers(start_node, service):
    with Postgres() if service == "database" else Nats() as own:
        url = own.emptied_database() if service == "database" else own.url
        node = await start_node(**{service: url})
        wire = node.wire
        duel = await wire.duel()
        await wire.move(duel)
        socket = await wire.enter(duel.id)
        await asyncio.to_thread(own.stop)
        assert (await socket.ending())[1] in (1012, 1013)
        for path in ("/readyz", duel.path, "/v1/rooms", "/v1/ladder"):
            await eventually(lambda path=path: wire.get(path), lambda reply: reply.status == 503)
        assert (await wire.create()).refusal == (503, "unavailable")
        assert (await wire.get("/healthz")).status == 200
        await asyncio.to_thread(own.start)
        await eventually(lambda: wire.get("/readyz"), lambda reply: reply.status == 200)
        assert (await wire.move(duel))["seq"] == 3
        await node.stop()


async def test_nothing_is_lost_while_nodes_and_services_fail(tmp_path):
    totals, violations = await chaos.run(tmp_path, chaos.MISHAPS[:5], seed=1, lengths=(30, 60))
    assert violations == []
    tried = ("503s", "retries", "actions answered", "rated games", "tournaments")
    assert [name for name in tried if not totals[name]] == []
