"""WebSocket framing (RFC 6455), for a server that negotiates no extension. No I/O."""

import struct

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
OVERSIZED = -1
"""Not an opcode: a message over the limit has begun, and is being passed over unread."""

PROTOCOL_ERROR, INVALID_TEXT = 1002, 1007
_CLOSE_CODES = (range(1000, 1004), range(1007, 1015), range(3000, 5000))

_FINAL = _MASKED = 0x80
_RESERVED = 0x70
_SHORT = 125
_SHORT_HEADS = {
    opcode: [bytes((_FINAL | opcode, size)) for size in range(_SHORT + 1)]
    for opcode in (TEXT, BINARY, CLOSE, PING, PONG)
}


class BadFrame(Exception):
    """The peer broke the protocol, so nothing that follows can be read."""

    def __init__(self, message: str, close_code: int = PROTOCOL_ERROR) -> None:
        super().__init__(message)
        self.close_code = close_code


def frame(opcode: int, payload: bytes) -> bytes:
    size = len(payload)
    if size <= _SHORT:
        return _SHORT_HEADS[opcode][size] + payload
    if size < 65_536:
        return struct.pack("!BBH", _FINAL | opcode, 126, size) + payload
    return struct.pack("!BBQ", _FINAL | opcode, 127, size) + payload


class FrameReader:
    """Turns a client's bytes into whole messages. It keeps no more than a message and one read."""

    __slots__ = ("_at", "_data", "_fragments", "_fragments_opcode", "_limit")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._data = b""
        self._at = 0
        """Where the next frame starts: beyond `_data`, while an oversized one is passed over."""
        self._fragments = b""
        self._fragments_opcode = CONTINUATION

    def feed(self, data: bytes) -> None:
        left = len(self._data) - self._at
        self._data, self._at = (self._data[self._at :] + data, 0) if left > 0 else (data, -left)

    def next(self) -> tuple[int, bytes] | None:
        """An opcode and its payload, or None until more is fed. CONTINUATION stands for a part
        of a message, so that every call does a bounded amount of work."""
        data, at = self._data, self._at
        if len(data) - at < 2:
            return None
        first, size, start = data[at], data[at + 1] - _MASKED, at + 6
        opcode = first - _FINAL
        plain = size >= 0 and opcode in (BINARY, TEXT) and not self._fragments_opcode
        if not plain:
            self._check(first, size)
        if size > _SHORT:
            start += 2 if size == 126 else 8
            if len(data) < start:
                return None
            size = int.from_bytes(data[at + 2 : start - 4])
        if size > self._limit:
            self._at = start + size
            return OVERSIZED, b""
        if len(data) < (end := start + size):
            return None
        self._at = end
        mask = data[start - 4 : start] * (size // 4 + 1)
        payload = (int.from_bytes(data[start:end]) ^ int.from_bytes(mask[:size])).to_bytes(size)
        if not plain and opcode < CLOSE:
            opcode, payload = self._gather(first, payload)
        if opcode != BINARY:
            _check_payload(opcode, payload)
        return opcode, payload

    def _check(self, first: int, size: int) -> None:
        opcode = first & 0x0F
        if size < 0 or first & _RESERVED:
            raise BadFrame("a client's frames must be masked, and use no extension")
        if opcode in (CLOSE, PING, PONG):
            if size > _SHORT or not first & _FINAL:
                raise BadFrame("a control frame must be short and whole")
        elif opcode not in ((CONTINUATION,) if self._fragments_opcode else (TEXT, BINARY)):
            raise BadFrame(f"a frame with opcode {opcode} cannot come here")

    def _gather(self, first: int, payload: bytes) -> tuple[int, bytes]:
        opcode = self._fragments_opcode or first & 0x0F
        message = self._fragments + payload
        if len(message) > self._limit:
            opcode, message = OVERSIZED, b""
        if first & _FINAL:
            self._fragments_opcode, self._fragments = CONTINUATION, b""
            return opcode, message
        self._fragments_opcode, self._fragments = opcode, message
        return (OVERSIZED if opcode == OVERSIZED else CONTINUATION), b""


def _check_payload(opcode: int, payload: bytes) -> None:
    if opcode in (TEXT, CLOSE):
        try:
            (payload if opcode == TEXT else payload[2:]).decode()
        except UnicodeDecodeError:
            raise BadFrame("text must be valid UTF-8", INVALID_TEXT) from None
    if opcode == CLOSE and payload:
        code = int.from_bytes(payload[:2])
        if not any(code in codes for codes in _CLOSE_CODES):
            raise BadFrame("a close frame must be empty, or begin with a code that may be sent")
