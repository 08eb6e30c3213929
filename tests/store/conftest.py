import contextlib

import pytest

from highwater_server.store.postgres.store import PostgresStore
from highwater_server.store.sqlite.store import SqliteStore
from highwater_server.store.sqlite.synced import SyncedStore


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@contextlib.asynccontextmanager
async def _opened(kind, data):
    store = kind(data)
    try:
        yield store
    finally:
        await store.close()


@pytest.fixture
def open_sqlite(data):
    return lambda: _opened(SqliteStore, data)


@pytest.fixture
def open_synced(data):
    return lambda: _opened(SyncedStore, data)


@pytest.fixture
def open_postgres(database):
    @contextlib.asynccontextmanager
    async def opened():
        store = await PostgresStore.open(database)
        try:
            yield store
        finally:
            await store.close()

    return opened


@pytest.fixture(params=["open_sqlite", "open_synced", "open_postgres"])
def open_store(request):
    """Opens the test's database, as often as it likes."""
    return request.getfixturevalue(request.param)
