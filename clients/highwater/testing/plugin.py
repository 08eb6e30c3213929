"""pytest loads this in every project where Highwater is installed, so it imports nothing more."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from highwater.testing.threaded import ThreadedServer


@pytest.fixture
def highwater_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator["ThreadedServer"]:
    """A Highwater server at `.url`, whose time stands still until `.advance(ms)`."""
    from highwater.testing.threaded import threaded_server

    with threaded_server(tmp_path_factory.mktemp("highwater")) as server:
        yield server
