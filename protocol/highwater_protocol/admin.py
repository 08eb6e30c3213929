"""The bodies and replies of the admin's routes."""

import attrs

from highwater_protocol.arena import Player
from highwater_protocol.rest import RoomSummary, Status
from highwater_protocol.shapes import spec
from highwater_protocol.values import MAX_INTEGER


@attrs.frozen
class RoomsQuery:
    room: str | None = spec("Only the room with this code", default=None, length=(1, 32))
    game: str | None = spec("Only rooms of this game", default=None)
    status: Status | None = spec("Only rooms with this status", default=None)
    listed: bool | None = spec("Only rooms that are in the lobby, or are not", default=None)
    limit: int = spec("Rooms in a page", default=50, between=(1, 200))
    cursor: str | None = spec("From the previous page", default=None)
    player: str | None = spec("Only rooms with this in a player's name", default=None)


@attrs.frozen
class RoomEntry(RoomSummary):
    listed: bool = spec("The room is in the lobby")


@attrs.frozen
class Rooms:
    rooms: list[RoomEntry] = spec("Newest first")
    cursor: str | None = spec("Gets the next page; null on the last")


@attrs.frozen
class Closing:
    reason: str | None = spec("Everyone in the room sees it", default=None, length=(1, 200))


@attrs.frozen
class Removal:
    name: str | None = spec("Refuse if somebody else has the seat by now", default=None)


@attrs.frozen
class AccountsQuery:
    name: str | None = spec("Only names that hold this text, in either case", default=None)
    offset: int = spec("Accounts to skip", default=0, between=(0, MAX_INTEGER))
    limit: int = spec("Accounts in a page", default=50, between=(1, 500))


@attrs.frozen
class AccountEntry:
    player: Player = spec("The account")
    has_key: bool = spec("False once its key is revoked")


@attrs.frozen
class Accounts:
    accounts: list[AccountEntry] = spec("In the order of their names")
    total: int = spec("How many match, on all pages")


@attrs.frozen
class NewAccount:
    name: str = spec("Unique on this server, whatever its letter case")
    bot: bool = spec("Labels the account as a bot's", default=False)
