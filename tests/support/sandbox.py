"""Trying things as a bot, inside the sandbox and outside it."""

import functools
import json
import stat
import sys
from pathlib import Path

from highwater import play_game
from highwater.runner.process import ProcessPlayer
from highwater.runner.sandbox import why_no_sandbox
from tests.support.bots import QUICK, SMALL, write_bot
from tests.support.programs import lacking

ROOT = Path(__file__).parents[2]

_TRYING = """
import json, os, socket, subprocess, sys, time
from pathlib import Path
for attempt in {attempts!r}:
    try:
        exec(attempt)
    except (OSError, AssertionError, MemoryError, subprocess.CalledProcessError):
        continue
    print(json.dumps(attempt))
"""

_why_no_sandbox = functools.cache(why_no_sandbox)


def need_sandbox():
    if reason := _why_no_sandbox():
        lacking(reason)


def made(path, text="secret"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def play(path, sandbox, limits=None, **how):
    """The fault of the bot at `path` in a short duel, if any, and what it printed."""
    printed = []
    with ProcessPlayer(path, limits, on_output=printed.append, sandbox=sandbox) as player:
        played = play_game(player, "greedy", **{"options": SMALL} | how)
    return played.faults[0], b"".join(printed).decode()


def trying(folder, *attempts):
    """A bot that runs each statement as it starts, and prints those that worked."""
    folder.mkdir(parents=True, exist_ok=True)
    return write_bot(folder, _TRYING.format(attempts=attempts) + QUICK)


def worked(path, sandbox):
    fault, printed = play(path, sandbox)
    assert fault is None, (fault, printed)
    return [json.loads(line) for line in printed.splitlines() if line.startswith('"')]


def as_ordinary_user(*command):
    """For root. The command sees this Python and checkout even if they are in root's home."""
    needed = sorted({ROOT, Path(sys.prefix), Path(sys.base_prefix)})
    closed = {
        parent
        for path in needed
        for parent in path.parents
        if not parent.stat().st_mode & stat.S_IXOTH
    }
    arguments = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
    for parent in sorted(closed):
        arguments += ["--tmpfs", parent]
    for path in needed:
        arguments += ["--dir", path.parent, "--ro-bind", path, path]
    user = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all")
    return [*arguments, "--cap-add", "ALL", *user, *command]
