import contextlib

import pytest

from highwater_server.store.sqlite import SqliteStore


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def open_sqlite(data):
    @contextlib.asynccontextmanager
    async def opened():
        store = SqliteStore(data)
        try:
            yield store
        finally:
            await store.close()

    return opened


@pytest.fixture(params=["open_sqlite"])
def open_store(request):
    """Opens the test's database, as often as it likes. Another kind of store joins here."""
    return request.getfixturevalue(request.param)
