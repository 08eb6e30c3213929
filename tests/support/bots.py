"""Bots' files, well and badly behaved."""

import asyncio
import contextlib
import subprocess
import sys
import textwrap
import time

import psutil

QUICK = "def move(turn):\n    return turn.rng.choice(turn.legal)\n"

SMALL = {"rows": 6, "cols": 6}


def write_bot(folder, source=QUICK, name="bot"):
    path = folder / f"{name}.py"
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return path


def doing(statement):
    """A bot that runs one statement before each move."""
    return (
        "import os, sys, time\n"
        f"def move(turn):\n    {statement}\n    return turn.rng.choice(turn.legal)\n"
    )


def has_ended(process, within_s=20):
    """Whether a `psutil.Process` ends. Where nothing reaps orphans, it stays as a zombie."""
    deadline = time.monotonic() + within_s
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
    return True


def highwater(*arguments, **run):
    """Run the command to its end."""
    command = [sys.executable, "-m", "highwater", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=100, **run)


@contextlib.asynccontextmanager
async def running(*command, **popen):
    """A program beside the test's event loop. `await process.ended()` gives all that it said."""
    process = await asyncio.create_subprocess_exec(
        *map(str, command), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **popen
    )

    async def ended(status=0):
        said = (await process.communicate())[0].decode()
        assert process.returncode == status, said
        return said

    process.ended = ended
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()
