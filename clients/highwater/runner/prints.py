"""Copying what a bot prints while it plays inside this process. It is still printed."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO, cast

from highwater_protocol.thoughts import MAX_TEXT


class _Copying:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        copy: list[str] | None = getattr(_thread, "copy", None)
        if copy is not None and text and len(copy) <= MAX_TEXT:
            copy.append(text[: MAX_TEXT + 1])
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


_thread = threading.local()


@contextlib.contextmanager
def copying_prints(copy: list[str]) -> Iterator[None]:
    """Games on several threads may overlap, so only the one that wraps a stream unwraps it."""
    wrapped = {}
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is not None and not isinstance(stream, _Copying):
            setattr(sys, name, cast(TextIO, _Copying(stream)))
            wrapped[name] = stream
    outer, _thread.copy = getattr(_thread, "copy", None), copy
    try:
        yield
    finally:
        _thread.copy = outer
        for name, stream in wrapped.items():
            setattr(sys, name, stream)
