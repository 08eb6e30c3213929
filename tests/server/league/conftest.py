import pytest

from tests.support.admin import ADMIN
from tests.support.league import RUNNERS
from tests.support.servers import LocalServer, ManualClock


@pytest.fixture
async def server(tmp_path):
    tokens = {"admin_token": ADMIN, "runner_token": RUNNERS}
    async with LocalServer(tmp_path / "data", ManualClock(), channel=False, **tokens) as running:
        yield running
