"""Every entry of a folder or an export, as a bot to play or with the reason why it is not one."""

import contextlib
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from highwater.runner.archives import unzip
from highwater.runner.loading import defines_move
from highwater.runner.sources import MANIFEST, bot_name, is_own
from highwater.tools.submissions import exports, gathering
from highwater.tools.submissions.exports import Upload
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import printable

MAX_ENTRIES = 20_000
MAX_EXPORT_FILES = 200_000
MAX_EXPORT_MIB = 4096

_CLUTTER = ("thumbs.db", "desktop.ini")
_STATE_FILES = ("tournament.db", "grades.db")


@attrs.frozen
class Entry:
    name: str
    """The student's, or else the file's."""
    handed_in: str
    """Its name in the folder or export."""
    path: Path | None = None
    """What to run, if anything."""
    problem: str | None = None
    """Why nothing is run."""
    is_student: bool = True
    """False for a helper, a document or an upload that a later one replaces."""
    student_id: str = ""
    is_late: bool = False
    digest: str = ""


@contextlib.contextmanager
def read_submissions(source: Path, out: Path) -> Iterator[list[Entry]]:
    """Students first, by name. `source` is never changed, and the paths last as long as the block.

    `out` is where results go, and is no entry.
    """
    with tempfile.TemporaryDirectory(prefix="highwater-class-", ignore_cleanup_errors=True) as temp:
        try:
            entries = _read(source, out, Path(temp))
        except OSError as error:
            raise bad_request(f"cannot read {error.filename or source}: {error.strerror}") from None
        yield sorted(_told_apart(entries), key=lambda e: (not e.is_student, e.name.casefold()))


def _read(source: Path, out: Path, scratch: Path) -> list[Entry]:
    folder_name, paths = _top(source, out, scratch)
    if len(paths) > MAX_ENTRIES:
        raise bad_request(f"{source} has more than {MAX_ENTRIES:,} entries")
    by_student: dict[str, list[Upload]] = defaultdict(list)
    plain, roster = [], {}
    for path in paths:
        if path.name.lower() == exports.ROSTER:
            roster = exports.read_roster(path)
        elif upload := exports.upload_of(path):
            by_student[upload.student_id or upload.student].append(upload)
        else:
            plain.append(path)
    entries = [entry for uploads in by_student.values() for entry in _exported(uploads, scratch)]
    prefix, imported = exports.classroom_prefix(folder_name, plain), gathering.imports_of(plain)
    for path in plain:
        entry = _plain(path, imported, scratch)
        if entry.is_student and path.is_dir():
            user = path.name.removeprefix(prefix) or path.name
            is_account = user != path.name or user.lower() in roster
            name = roster.get(user.lower()) or user
            entry = attrs.evolve(entry, name=name, student_id=user if is_account else "")
        entries.append(entry)
    return entries


def _top(source: Path, out: Path, scratch: Path) -> tuple[str, list[Path]]:
    """The name and the contents of the folder that has the students in it."""
    folder, name = source, bot_name(source)
    if is_zipped := not source.is_dir():
        try:
            folder = gathering.new_folder(scratch)
            unzip(source, folder, max_files=MAX_EXPORT_FILES, max_mib=MAX_EXPORT_MIB)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"cannot read {source}: {refusal.message}") from None
    paths, rosters = _listed(folder, out), []
    while True:
        rosters += [path for path in paths if path.name.lower() == exports.ROSTER]
        paths = [path for path in paths if path not in rosters]
        if len(paths) != 1 or exports.upload_of(only := paths[0]) or only.is_symlink():
            break
        if gathering.is_zip(only) and not is_zipped:  # a folder with just the download in it
            with contextlib.suppress(Refusal):
                inner_name, inside = _top(only, out, scratch)
                if _is_export(inner_name, inside):
                    name, paths = inner_name, inside
        if not only.is_dir():
            break
        inside = _listed(only, out)
        is_bot = any(path.name.lower() in (MANIFEST, "bot.py", "main.py") for path in inside)
        if not (_is_export(only.name, inside) or (is_zipped and not is_bot)):
            break
        name, paths = only.name, inside
    return name, paths + rosters


def _is_export(name: str, paths: Sequence[Path]) -> bool:
    return bool(exports.classroom_prefix(name, paths)) or any(map(exports.upload_of, paths))


def _listed(folder: Path, out: Path) -> list[Path]:
    def is_entry(path: Path) -> bool:
        with contextlib.suppress(PermissionError):  # which is reported as that entry's problem
            if not is_own(path) or any((path / name).exists() for name in _STATE_FILES):
                return False
        return path.name.lower() not in _CLUTTER and path.absolute() != out.absolute()

    return sorted(filter(is_entry, folder.iterdir()))


def _exported(uploads: Sequence[Upload], scratch: Path) -> list[Entry]:
    last = max(uploads, key=lambda upload: upload.order)
    entry = Entry(last.student, last.path.name, student_id=last.student_id, is_late=last.is_late)
    replaced: list[Upload] = []
    try:
        path, replaced = gathering.gather(uploads, scratch)
        entry = attrs.evolve(
            entry,
            handed_in=", ".join(upload.path.name for upload in uploads if upload not in replaced),
            path=gathering.runnable(path, scratch),
            digest=gathering.digest(path),
        )
    except (Refusal, OSError) as error:
        entry = attrs.evolve(entry, problem=_reason(error))
    reason = f"{last.student} handed in a later one"
    return [entry, *(_other(upload.path, reason) for upload in replaced)]


def _plain(path: Path, imported: set[str], scratch: Path) -> Entry:
    entry = Entry(bot_name(path), path.name)
    try:
        is_imported = entry.name in imported and not defines_move(path)
        if path.name.startswith("_"):
            return _helper(path, "its name starts with _")
        if is_imported and not (path.is_dir() and any(map(defines_move, path.glob("*.py")))):
            return _helper(path, "it is a helper that a bot imports")
        if not gathering.looks_meant(path):
            return _other(path, "it is not a bot")
        found = gathering.runnable(path, scratch)
        return attrs.evolve(entry, path=found, digest=gathering.digest(path))
    except (Refusal, OSError) as error:
        name = path.name if path.is_file() and not gathering.is_zip(path) else entry.name
        return attrs.evolve(entry, name=name, problem=_reason(error))


def _helper(path: Path, reason: str) -> Entry:
    is_code = path.suffix.lower() == ".py" or path.is_dir()
    return attrs.evolve(_other(path, reason), digest=gathering.digest(path) if is_code else "")


def _other(path: Path, reason: str) -> Entry:
    return Entry(path.name, path.name, problem=reason, is_student=False)


def _reason(error: Refusal | OSError) -> str:
    return error.message if isinstance(error, Refusal) else f"it cannot be read: {error.strerror}"


def _told_apart(entries: Sequence[Entry]) -> Iterator[Entry]:
    """With names that are safe to print, and no two the same. A .py file keeps its own."""

    def clean(text: str) -> str:
        return printable(unicodedata.normalize("NFC", text))

    counts, taken = Counter(clean(entry.name) for entry in entries), set()
    for entry in sorted(entries, key=lambda entry: not entry.handed_in.endswith(".py")):
        name = wanted = clean(entry.name)
        if counts[name] > 1 and entry.student_id:
            name = wanted = clean(f"{name} ({entry.student_id})")
        elif name in taken:
            name = wanted = clean(entry.handed_in)
        copies = 1
        while name in taken:
            name = f"{wanted} ({(copies := copies + 1)})"
        taken.add(name)
        yield attrs.evolve(
            entry,
            name=name,
            handed_in=printable(entry.handed_in),
            problem=entry.problem and printable(entry.problem),
            student_id=printable(entry.student_id),
        )
