"""`serve --runners N`: runners on the server's own machine, started again if they die."""

import asyncio
import contextlib
import logging
import os
import sys
import tempfile
from collections.abc import AsyncIterator

from highwater_server.settings import Settings

_log = logging.getLogger(__name__)

_RESTART_S = 2
_STOP_S = 3


@contextlib.asynccontextmanager
async def running_runners(
    count: int, url: str, settings: Settings, *, sandbox: bool
) -> AsyncIterator[None]:
    command = [sys.executable, "-P", "-m", "highwater", "runner", "--server", url]
    command += ["--server-data", str(settings.data), *([] if sandbox else ["--no-sandbox"])]
    # The server's own settings hold its secrets, which a runner has no use for.
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("HIGHWATER_", "PG"))}
    variables["HIGHWATER_RUNNER_TOKEN"] = settings.runner_token or ""
    tasks = [asyncio.create_task(_keep_running(command, variables)) for _ in range(count)]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(command: list[str], variables: dict[str, str]) -> None:
    while True:
        try:
            # One that is killed cannot remove its bots' files.
            with tempfile.TemporaryDirectory(
                prefix="highwater-runner-", ignore_cleanup_errors=True
            ) as scratch:
                status: object = await _run(command, variables | {"TMPDIR": scratch})
        except OSError as error:
            status = error
        _log.warning("a runner ended (%s), and is started again", status, extra={"event": "runner"})
        await asyncio.sleep(_RESTART_S)


async def _run(command: list[str], variables: dict[str, str]) -> int:
    """It stops when its input ends, as that also does if this server is killed."""
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env=variables,
        start_new_session=True,  # Ctrl-C is the server's to act on
    )
    assert process.stdin
    assert process.stderr
    try:
        async for line in process.stderr:
            text = line.decode(errors="replace").rstrip()
            _log.warning("runner: %s", text, extra={"event": "runner"})
        return await process.wait()
    finally:
        process.stdin.close()
        try:
            await asyncio.wait_for(process.wait(), _STOP_S)
        except TimeoutError:
            process.kill()
