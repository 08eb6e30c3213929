from importlib.metadata import EntryPoint

import pytest

from highwater_games import registry
from highwater_server.store.sqlite.store import SqliteStore
from tests.durability.faulty_store import FaultyStore
from tests.support.servers import LocalServer, ManualClock


@pytest.fixture
def metronome(monkeypatch):
    point = EntryPoint("metronome", "tests.durability.metronome:Metronome", "")
    monkeypatch.setitem(registry._entry_points(), "metronome", point)


@pytest.fixture
async def server(tmp_path):
    """As elsewhere, but `server.hub.store` can be held up or broken."""
    data = tmp_path / "data"
    async with LocalServer(data, ManualClock(), lambda: FaultyStore(SqliteStore(data))) as running:
        yield running
