import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from highwater_games import registry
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

# The client obeys these, and tests' traffic must stay on this machine.
for name in ("http_proxy", "https_proxy", "no_proxy"):
    os.environ.pop(name, None)
    os.environ.pop(name.upper(), None)


def pytest_collection_finish():
    """Every library is loaded by now, and walking them all at each collection slows every test."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _own_safe_path(monkeypatch):
    """Commands that read a class set this, and a test may run them in its own process."""
    monkeypatch.setenv("PYTHONSAFEPATH", "")


@pytest.fixture
def outside_games(monkeypatch):
    """Installs the games in `support/outside`, here and in programs that the test starts."""
    folder = Path(__file__).parent / "support/outside"
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    registry._entry_points.cache_clear()
    yield
    registry._entry_points.cache_clear()
    registry.find_game.cache_clear()


@pytest.fixture(scope="session")
def openspiel_site(tmp_path_factory):
    return _installed("openspiel", tmp_path_factory.mktemp("site"))


@pytest.fixture
def openspiel(openspiel_site, outside_games, monkeypatch):
    """Installs `examples/openspiel` as well."""
    monkeypatch.syspath_prepend(openspiel_site)
    monkeypatch.setenv("PYTHONPATH", str(openspiel_site), prepend=os.pathsep)


@pytest.fixture(scope="session")
def light_cycles_site(tmp_path_factory):
    return _installed("light-cycles", tmp_path_factory.mktemp("site"))


def _installed(example, site):
    source = Path(__file__).parents[1] / "examples"
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    install = (sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site)
    subprocess.run([*install, source / example], check=True)
    return site


@pytest.fixture
def light_cycles(light_cycles_site, outside_games, monkeypatch):
    """Installs `examples/light-cycles` as well."""
    monkeypatch.syspath_prepend(light_cycles_site)
    monkeypatch.setenv("PYTHONPATH", str(light_cycles_site), prepend=os.pathsep)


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
