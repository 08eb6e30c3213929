"""Running a server inside another program."""

import contextlib
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import platformdirs

BROWSER_FILES = Path(__file__).with_name("browser")


def default_data_folder() -> Path:
    return platformdirs.user_data_path("highwater", appauthor=False) / "server"


@contextlib.asynccontextmanager
async def run_server(
    data: Path | str | None = None, *, host: str = "127.0.0.1", port: int = 0
) -> AsyncIterator[str]:
    """Run a server in this event loop for the length of an `async with` block. Yields its URL.

    With no `data` folder, nothing is kept. Port 0 is any free one. Raises `Refusal` if the port
    or the folder is in use.
    """
    from highwater_server.server import serving
    from highwater_server.settings import Settings

    with contextlib.ExitStack() as stack:
        folder = Path(data or stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings(data=folder, host=host, port=port, browser_files=BROWSER_FILES)
        async with serving(settings) as server:
            yield server.url
