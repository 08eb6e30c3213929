"""Standard input and output, from inside the event loop."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Iterable

from highwater_protocol.values import printable

_CHUNK_BYTES = 4096
_MAX_LINE_BYTES = 64 * 1024


class Console:
    def __init__(self) -> None:
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._reader: threading.Thread | None = None
        self._ahead: list[str | None] = []

    @property
    def is_typed(self) -> bool:
        """Whether a person is at the input, as opposed to a pipe or a file."""
        return sys.stdin is not None and sys.stdin.isatty()

    def say(self, *lines: str) -> None:
        self.say_all(lines)

    def say_all(self, lines: Iterable[str]) -> None:
        text = "".join(f"{printable(line)}\n" for line in lines)
        encoding = sys.stdout.encoding or "utf-8"
        sys.stdout.write(text.encode(encoding, "replace").decode(encoding))
        sys.stdout.flush()

    async def ask(self) -> str | None:
        """The next line, or None at the end of the input. Cancelling it loses no line."""
        if await self.peek() is None:
            return None
        self._wanted.release()
        return self._ahead.pop()

    async def peek(self) -> str | None:
        """What `ask` will give."""
        if self._reader is None:
            # A thread, because Windows cannot wait on a console; a daemon, so that it can be left.
            loop = asyncio.get_running_loop()
            self._reader = threading.Thread(target=self._read, args=(loop,), daemon=True)
            self._reader.start()
        if not self._ahead:
            self._ahead.append(await self._lines.get())
        return self._ahead[0]

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            for line in _input_lines():
                loop.call_soon_threadsafe(self._lines.put_nowait, line)
                self._wanted.acquire()
            loop.call_soon_threadsafe(self._lines.put_nowait, None)


def _input_lines() -> Iterable[str]:
    # Not through sys.stdin, whose lock a waiting thread would hold against the interpreter's exit.
    pending = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(0, _CHUNK_BYTES):
            *lines, pending = (pending + chunk).split(b"\n")
            pending = pending[:_MAX_LINE_BYTES]
            yield from map(_decoded, lines)
    if pending:
        yield _decoded(pending)


def _decoded(line: bytes) -> str:
    # A Windows console gives bytes in its own code page. Pipes and files are taken as UTF-8.
    console = os.device_encoding(0) if sys.platform == "win32" else None
    return line.decode(console or "utf-8-sig", "replace").strip()
