"""How a process in which bots think is asked for moves, by a server or by a runner.

Each pipe carries a stream of msgpack values, which need no framing of their own. A request is
`[kind, *arguments]`, and has one answer: `[action, None]`, or `[None, fault]`. A fault is a list
of strings that begins with its kind, a message and a traceback.

A runner's Python bot adds two items to each answer: its notes, and whether it has left threads
running. Before it answers a move that came without a state, it may send `None` to be sent one.
"""

from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, TypeAlias

import msgpack

from highwater_protocol.codec import pack

Answer: TypeAlias = tuple[Any, Sequence[str] | None]

MAX_ANSWER_BYTES = 64 * 1024


def request(kind: str, *arguments: object) -> bytes:
    return pack((kind, *arguments))


def answer_reader(pipe: BinaryIO | None = None) -> msgpack.Unpacker:
    """Reads an unbuffered pipe or, without one, what it is fed."""
    return msgpack.Unpacker(pipe, read_size=4096, max_buffer_size=MAX_ANSWER_BYTES)


def answer_requests(requests: BinaryIO, answers: BinaryIO, answer: Callable[..., Answer]) -> None:
    """Call `answer(kind, *arguments)` for each request, until the unbuffered `requests` ends."""
    for asked in msgpack.Unpacker(requests):
        answers.write(pack(answer(*asked)))
        answers.flush()
