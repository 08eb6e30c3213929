"""Running a server from the command line's process."""

import contextlib
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import platformdirs

BROWSER_FILES = Path(__file__).parents[2] / "browser"


def default_data_folder() -> Path:
    return platformdirs.user_data_path("highwater", appauthor=False) / "server"


@contextlib.asynccontextmanager
async def embedded_server(data_dir: Path | None) -> AsyncIterator[str]:
    """A loopback server in this event loop. Yields its URL. With no folder, nothing is kept."""
    from highwater_server.server import serving
    from highwater_server.settings import Settings

    with contextlib.ExitStack() as stack:
        folder = data_dir or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings(data=folder, port=0, browser_files=BROWSER_FILES)
        async with serving(settings) as server:
            yield server.url
