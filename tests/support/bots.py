"""Bots' files, well and badly behaved."""

import contextlib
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
