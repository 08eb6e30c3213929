import pytest

from tests.support.browser import chromium


@pytest.fixture
async def open_page():
    async with chromium() as opener:
        yield opener
