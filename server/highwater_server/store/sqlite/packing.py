"""How the SQLite file compresses what it is given."""

import zlib

from highwater_protocol.codec import pack, unpack

_SMALL_ORIGIN_BYTES = 2048


def pack_run(entries: list[bytes]) -> bytes:
    return zlib.compress(pack(entries), 1)


def unpack_run(packed: bytes) -> list[bytes]:
    entries: list[bytes] = unpack(zlib.decompress(packed))
    return entries


def pack_origin(origin: bytes) -> tuple[bytes, bool]:
    """The columns `origin` and `packed`."""
    if len(origin) <= _SMALL_ORIGIN_BYTES:
        return origin, False
    return zlib.compress(origin, 1), True


def unpack_origin(origin: bytes, packed: bool) -> bytes:
    return zlib.decompress(origin) if packed else origin
