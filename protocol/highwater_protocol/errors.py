"""Stable error codes, and how each one appears over HTTP and on a socket."""

from enum import IntEnum, StrEnum
from typing import Any


class Code(StrEnum):
    BAD_REQUEST = "bad_request"
    BAD_MESSAGE = "bad_message"
    BAD_TOKEN = "bad_token"
    BAD_PASSWORD = "bad_password"
    BAD_ORIGIN = "bad_origin"
    BAD_HOST = "bad_host"
    SPECTATOR = "spectator"
    NO_SUCH_ROOM = "no_such_room"
    NOT_FOUND = "not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    ROOM_FULL = "room_full"
    NAME_TAKEN = "name_taken"
    CLOSED = "closed"
    ARRANGED = "arranged"
    ID_CONFLICT = "id_conflict"
    STALE = "stale"
    NOT_PLAYING = "not_playing"
    NOT_FINISHED = "not_finished"
    NOT_YOUR_TURN = "not_your_turn"
    ILLEGAL_ACTION = "illegal_action"
    REPLACED = "replaced"
    TOO_SLOW = "too_slow"
    TOO_LARGE = "too_large"
    UNSUPPORTED_MEDIA_TYPE = "unsupported_media_type"
    RATE_LIMITED = "rate_limited"
    INTERNAL = "internal"
    UNAVAILABLE = "unavailable"


_HTTP_STATUS = {
    Code.BAD_REQUEST: 400,
    Code.BAD_MESSAGE: 400,
    Code.BAD_TOKEN: 401,
    Code.BAD_PASSWORD: 403,
    Code.BAD_ORIGIN: 403,
    Code.BAD_HOST: 403,
    Code.SPECTATOR: 403,
    Code.NO_SUCH_ROOM: 404,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.TOO_LARGE: 413,
    Code.UNSUPPORTED_MEDIA_TYPE: 415,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
}
_CONFLICT = 409


class Close(IntEnum):
    """Why the server closed a socket."""

    TOO_LARGE = 1009
    RESTART = 1012
    BUSY = 1013
    BAD_HELLO = 4400
    BAD_TOKEN = 4401
    NO_SUCH_ROOM = 4404
    TOO_SLOW = 4408
    REPLACED = 4409


FINAL_CLOSES = frozenset({Close.BAD_HELLO, Close.BAD_TOKEN, Close.NO_SUCH_ROOM, Close.REPLACED})
"""A client does not reconnect after these: it would be refused again, or evict a newer socket."""


class Refusal(Exception):
    """A request that was turned down. `message` is a sentence fit to show to a user.

    `code` is a plain string on the client side, where a newer server may use codes that this
    release does not know. `details` holds extra fields such as `field` and `retry_after`.
    """

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message

    def to_wire(self) -> dict[str, Any]:
        return {"code": str(self.code), "message": self.message, **self.details}


def http_status(code: str) -> int:
    return next((status for known, status in _HTTP_STATUS.items() if known == code), _CONFLICT)


def bad_request(message: str, field: str | None = None) -> Refusal:
    """`field` is the path in the request of the value at fault, such as `options.rows`."""
    return Refusal(Code.BAD_REQUEST, message, **({"field": field} if field else {}))
