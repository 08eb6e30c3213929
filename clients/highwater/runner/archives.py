"""Unpacking a zip from a stranger, within limits, and never outside the folder that it is given."""

import contextlib
import lzma
import shutil
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.values import quoted

MAX_FILES = 10_000
MAX_MIB = 256
MAX_DEPTH = 64

_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")


def unzip(path: Path, folder: Path, *, max_files: int = MAX_FILES, max_mib: int = MAX_MIB) -> None:
    """Links are left out, as is what macOS adds. Raises `Refusal` with the reason."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            # An entry is never read beyond the size that it declares.
            check_size(len(entries), sum(e.file_size for e in entries), max_files, max_mib)
            places = [(entry, _parts(entry)) for entry in entries]
            folder.mkdir(parents=True, exist_ok=True)
            for entry, parts in places:
                if parts and not _is_left_out(entry, parts):
                    _extract(archive, entry, folder.joinpath(*parts))
    except NotImplementedError:
        raise bad_request("the zip uses a rare kind of compression: zip it again") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError):
        raise bad_request("the file is not a zip, or is damaged") from None
    except OSError as error:
        raise bad_request(f"the zip cannot be unpacked: {error.strerror or error}") from None


def check_size(files: int, size: int, max_files: int = MAX_FILES, max_mib: int = MAX_MIB) -> None:
    if files > max_files:
        raise Refusal(Code.TOO_LARGE, f"it holds more than {max_files:,} files")
    if size > max_mib << 20:
        raise Refusal(Code.TOO_LARGE, f"its files come to more than {max_mib:,} MiB")


def starts_like_a_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(_PROGRAM_STARTS)


def _parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:  # macOS writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    place = PureWindowsPath(unicodedata.normalize("NFC", name))  # which takes either slash
    if place.anchor or any(part == ".." or PureWindowsPath(part).drive for part in place.parts):
        raise bad_request(f"the zip's entry {quoted(name)} points outside it")
    if len(place.parts) > MAX_DEPTH:
        raise Refusal(Code.TOO_LARGE, f"its folders are more than {MAX_DEPTH} deep")
    return place.parts


def _is_left_out(entry: zipfile.ZipInfo, parts: tuple[str, ...]) -> bool:
    is_metadata = "__MACOSX" in parts or parts[-1].startswith("._")
    return is_metadata or stat.S_ISLNK(entry.external_attr >> 16)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    if entry.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    if entry.flag_bits & _ENCRYPTED:
        raise bad_request("the zip has a password: zip it again without one")
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)
    # Windows keeps no permissions.
    if entry.external_attr >> 16 & stat.S_IXUSR or starts_like_a_program(target):
        target.chmod(0o755)
