"""Bytes to values and back: the two wire encodings, and users' text files.

Decoding a message is strict, so the rest of the code sees only plain values.
"""

import codecs
import json
import threading
from enum import Enum
from typing import Any

import msgpack

from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.values import MAX_DEPTH, Map, check_value

_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
_OTHER_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Encoding(Enum):
    """An encoding, by its media type."""

    MSGPACK = "application/msgpack"
    JSON = "application/json"


class _PerThread(threading.local):
    """Making a packer costs more than packing a move, so each thread keeps one."""

    def __init__(self) -> None:
        self.pack = msgpack.Packer().pack


_per_thread = _PerThread()


def pack(value: object) -> bytes:
    return _per_thread.pack(value)


def unpack(data: bytes) -> Any:
    """Read msgpack that this project wrote. Anything from a peer goes through `decode`."""
    return msgpack.unpackb(data)


def encode(value: object, encoding: Encoding) -> bytes:
    return pack(value) if encoding is Encoding.MSGPACK else _to_json(value).encode()


def decode(data: bytes | str, encoding: Encoding, depth: int = MAX_DEPTH) -> Map:
    """Read one map from a peer, or refuse it with the reason."""
    value = parse(data, encoding)
    check_value(value, depth)
    return value


def parse(data: bytes | str, encoding: Encoding) -> Map:
    """Like `decode`, but the caller must run `check_value` before it trusts the map."""
    try:
        if encoding is Encoding.JSON:
            value = json.loads(data if isinstance(data, str) else data.decode("utf-8-sig"))
        else:
            value = msgpack.unpackb(data.encode() if isinstance(data, str) else data)
    except (RecursionError, msgpack.StackError):
        raise Refusal(Code.TOO_LARGE, "lists and maps are nested too deeply") from None
    except (ValueError, TypeError, OverflowError) as error:
        name = "JSON" if encoding is Encoding.JSON else "msgpack"
        raise bad_request(f"this is not valid {name}: {str(error) or 'unknown format'}") from None
    if type(value) is not dict:
        raise bad_request("expected a map of fields, such as {}")
    return value


def decode_text(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(errors="replace")
    # chardet is only for what is not UTF-8: it takes a final "é" for a truncated UTF-8 character,
    # and importing it would slow every bot's start. UTF-16 without a mark has zero bytes.
    if text.encode() != data or b"\0" in data[:64]:
        import chardet

        found = chardet.detect(data, include_encodings=_OTHER_ENCODINGS)
        text = data.decode(found["encoding"] or "cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def json_or_text(text: str) -> Any:
    """What a user typed: its value as JSON, or else the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
