"""The user's tokens and settings, kept between runs in their config folder.

Each ticket and each setting is a file of its own that is replaced in one step. Two processes
therefore never undo each other's work, without a lock, and a damaged file loses only itself.
"""

import hashlib
import logging
import os
import time
from pathlib import Path
from typing import Any

import attrs
import platformdirs

from highwater.files import write_whole
from highwater_protocol.codec import Encoding, decode, encode
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import read_known, write
from highwater_protocol.values import Map

VERSION = 1
_MAX_FILE_BYTES = 64 * 1024

_log = logging.getLogger(__name__)


@attrs.frozen
class Ticket:
    """What somebody holds for one room: a seat, the host's token, or both.

    `server` is a `KnownServer.key`. `holder` is empty for the user, and tells their bots apart.
    """

    server: str
    room: str
    game: str
    seat: int | None = None
    token: str | None = attrs.field(default=None, repr=False)
    host_token: str | None = attrs.field(default=None, repr=False)
    holder: str = ""
    kept_at: float = attrs.field(default=0, eq=False)


def config_folder() -> Path:
    chosen = os.environ.get("HIGHWATER_CONFIG_DIR")
    return Path(chosen) if chosen else platformdirs.user_config_path("highwater", appauthor=False)


class Keyring:
    """Writing raises `Refusal` if the folder cannot be written. Reading never fails."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or config_folder()

    def keep(self, ticket: Ticket) -> None:
        """Store a ticket, in place of any with the same server, room, holder and seat."""
        self._write(self._path_of(ticket), write(attrs.evolve(ticket, kept_at=time.time())))

    def forget(self, ticket: Ticket) -> None:
        try:
            self._path_of(ticket).unlink(missing_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def tickets(
        self, server: str, *, room: str | None = None, game: str | None = None, holder: str = ""
    ) -> list[Ticket]:
        """One holder's tickets for a server, the most recently kept first."""
        found = []
        for path in (self.folder / "tickets").glob(f"{_digest(server, holder)}-*.json"):
            try:
                ticket = read_known(Ticket, self._read(path))
            except Refusal:
                continue
            if (room is None or ticket.room.upper() == room.upper()) and game in (
                None,
                ticket.game,
            ):
                found.append(ticket)
        return sorted(found, key=lambda ticket: ticket.kept_at, reverse=True)

    def setting(self, name: str, default: Any = None) -> Any:
        """A stored value, such as the player's `name`. One of another type than `default` is
        ignored."""
        value = self._read(self._setting_path(name)).get("value", default)
        return value if default is None or type(value) is type(default) else default

    def remember(self, name: str, value: object) -> None:
        self._write(self._setting_path(name), {"value": value})

    def _setting_path(self, name: str) -> Path:
        return self.folder / "settings" / f"{name}.json"

    def _path_of(self, ticket: Ticket) -> Path:
        # A room's id comes from a server, so it is never used as a file name.
        owner = _digest(ticket.server, ticket.holder)
        return self.folder / "tickets" / f"{owner}-{_digest(ticket.room.upper(), ticket.seat)}.json"

    def _read(self, path: Path) -> Map:
        """A file's fields. One that is damaged or from a later release is left as it is."""
        try:
            fields = _fields_in(path)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, Refusal) as error:
            _log.warning("ignoring %s: %s", path, error)
            return {}
        if fields.get("version") != VERSION:
            _log.warning("ignoring %s: another release of highwater wrote it", path)
            return {}
        return fields

    def _write(self, path: Path, fields: Map) -> None:
        if _is_from_a_later_release(path):  # it may hold the only copy of a key
            raise Refusal(
                Code.UNAVAILABLE,
                f"{path} was written by a newer Highwater. It has been left as it is: upgrade "
                "Highwater, or set HIGHWATER_CONFIG_DIR to another folder",
            )
        try:
            for folder in (self.folder, path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, encode({"version": VERSION, **fields}, Encoding.JSON), private=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> Refusal:
        return Refusal(
            Code.UNAVAILABLE,
            f"cannot write to {self.folder}: {error.strerror}. "
            "Set HIGHWATER_CONFIG_DIR to a folder of your own",
        )


def _fields_in(path: Path) -> Map:
    with path.open("rb") as file:
        return decode(file.read(_MAX_FILE_BYTES), Encoding.JSON)


def _is_from_a_later_release(path: Path) -> bool:
    try:
        version = _fields_in(path).get("version")
    except (OSError, Refusal):
        return False
    return type(version) is int and version > VERSION


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
