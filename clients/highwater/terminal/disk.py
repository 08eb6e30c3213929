"""The files that a user names from inside the client."""

from pathlib import Path

from highwater.files import write_whole
from highwater_protocol.codec import decode_text
from highwater_protocol.errors import bad_request

_MAX_TEXT_BYTES = 256 * 1024  # a larger one would not fit in a request


def typed_path(text: str) -> Path:
    """A path as it is typed, or pasted in quotes by dropping a file on the terminal."""
    path = Path(text.strip().strip("'\""))
    try:
        return path.expanduser()
    except RuntimeError:  # ~nobody
        return path


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise bad_request(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MAX_TEXT_BYTES:
        raise bad_request(f"{path} is larger than {_MAX_TEXT_BYTES >> 10} KiB, which is the limit")
    return decode_text(data)


def write_text(path: Path, text: str) -> None:
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise bad_request(f"cannot write {path}: {error.strerror}") from None
