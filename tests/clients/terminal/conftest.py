import pytest

from tests.support.terminal import known_server


@pytest.fixture(autouse=True)
def _in_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
async def known(server, tmp_path):
    """The `server` fixture, as a user with an empty keyring knows it."""
    async with known_server(server.url, tmp_path / "config") as found:
        yield found
