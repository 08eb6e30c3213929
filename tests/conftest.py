import gc

import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import LocalServer, ManualClock
from tests.support.services import Nats, Postgres
from tests.support.wire import wire_to

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Every library is loaded by now, and walking them all at each collection slows every test."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
async def server(tmp_path):
    """A server whose time stands still until `await server.advance(ms)`."""
    async with LocalServer(tmp_path / "data", ManualClock()) as running:
        yield running


@pytest.fixture
async def live_server(tmp_path):
    async with LocalServer(tmp_path / "data") as running:
        yield running


@pytest.fixture
async def wire(server):
    async with wire_to(server.url) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def database(postgres):
    """The URL of an empty PostgreSQL database."""
    return postgres.emptied_database()


@pytest.fixture(scope="session")
def nats():
    with Nats() as running:
        yield running
