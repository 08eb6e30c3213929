"""How `highwater admin` finds a server on this machine: by a private file in its data folder."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

import attrs

from highwater.files import write_whole
from highwater_protocol.codec import Encoding, decode, encode
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import read_known, write

_FILE_NAME = "admin.json"
_VERSION = 1

_log = logging.getLogger(__name__)


@attrs.frozen
class AdminAccess:
    url: str
    token: str | None = attrs.field(repr=False)
    """The one made for this run. A token that the host chose is never written down."""


@contextlib.contextmanager
def keeping_admin_file(folder: Path, access: AdminAccess) -> Iterator[None]:
    """Only for the server that has the folder's lock."""
    path = folder / _FILE_NAME
    try:
        fields = {"version": _VERSION, **write(access)}
        write_whole(path, encode(fields, Encoding.JSON), private=True)
    except OSError as error:
        _log.warning("`highwater admin` will not find this server: %s", error)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


def read_admin_file(folder: Path) -> AdminAccess | None:
    path = folder / _FILE_NAME
    try:
        fields = decode(path.read_bytes(), Encoding.JSON)
        if fields.get("version", _VERSION) == _VERSION:
            return read_known(AdminAccess, fields)
    except (OSError, Refusal):
        return None
    raise Refusal(Code.UNAVAILABLE, f"{path} was written by a newer Highwater: use that one")
