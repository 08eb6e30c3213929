import pytest

from highwater import Client
from tests.support.browser import chromium


@pytest.fixture
async def open_page():
    async with chromium() as opener:
        yield opener


@pytest.fixture
async def page(open_page):
    return await open_page()


@pytest.fixture
async def client(live_server):
    async with Client(live_server.url) as client:
        yield client
