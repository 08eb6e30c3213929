"""Short runs of the simulation and the kills, and proof that they notice a server that cheats."""

import pytest

from highwater_server.store.sqlite.store import SqliteStore
from tests.durability import kills
from tests.durability.simulation import Simulation

pytestmark = pytest.mark.timeout(300)


@pytest.mark.parametrize("seed", [1, 2])
async def test_nothing_is_lost_through_drops_retries_failures_and_crashes(tmp_path, caplog, seed):
    totals, violations = await Simulation(tmp_path, seed).run(mishaps=5)
    assert violations == []
    assert [record for record in caplog.records if record.exc_info] == []
    tried = ("crash", "store failures", "503s", "dropped sockets", "retries", "duplicates")
    assert [name for name in tried if not totals[name]] == []


async def test_nothing_is_lost_when_real_processes_are_killed(tmp_path):
    totals, violations = await kills.run(tmp_path, kills=8, seed=1, lengths=(30, 60))
    assert violations == []
    assert totals["kills"] == 8
    assert totals["actions answered"] > 0


class _ForgetfulStore(SqliteStore):
    """Says that moves are stored, and keeps them only in memory."""

    def _append_to_tail(self, entries, now):
        pass


async def test_the_simulation_notices_a_store_that_loses_moves(tmp_path):
    _, violations = await Simulation(tmp_path, 1, _ForgetfulStore).run(mishaps=2)
    assert any("went back from seq" in violation for violation in violations)
