"""Tests that need something beyond Python skip without it, except in CI."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    """The path of a program that the test cannot do without."""
    return shutil.which(name) or lacking(f"{name} is not installed")


def node():
    """The command for a Node that has WebSocket, which before version 22 needs a flag."""
    version = subprocess.check_output([program("node"), "--version"], text=True)
    return ["node", *["--experimental-websocket"] * (int(version[1:].split(".")[0]) < 22)]


def npm_file(name):
    path = Path(__file__).parents[2] / "node_modules" / name
    return path if path.exists() else lacking(f"{name} is not installed: run `npm ci`")


async def output_of(*command, **popen):
    """Both outputs of a program that must succeed. A server in this event loop goes on."""
    ended = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, text=True, timeout=100, **popen
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout, ended.stderr
