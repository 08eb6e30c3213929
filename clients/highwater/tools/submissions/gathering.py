"""Turning what one student handed in into a path that the runner takes."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from highwater.runner.archives import starts_like_a_program, unzip
from highwater.runner.loading import read_source
from highwater.runner.sources import (
    MANIFEST,
    NODE_SUFFIXES,
    OTHER_LANGUAGES,
    find_source,
    is_node_bot,
    is_own,
    is_python_bot,
    only_one,
)
from highwater.tools.submissions.exports import Upload
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import quoted

_CODE = (".py", ".toml", ".h", *NODE_SUFFIXES, *OTHER_LANGUAGES)
_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
_MISTAKES = {
    (".py.txt", ".py.rtf", ".py.docx", ".py.pdf", ".pyw", ".pyc"): "save it as a plain .py file",
    (".ipynb",): "export the notebook as a .py file",
    _ARCHIVES: "pack it as a .zip",
}
_IMPORTS = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_MAX_NESTED_ZIPS = 2
_NAMED_FILES = 3


def new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def _is_bot(path: Path) -> bool:
    return is_python_bot(path) or is_node_bot(path)


def looks_meant(path: Path) -> bool:
    """Whether it is an attempt at a bot, and not a document or data."""
    endings = (".py", ".zip", *NODE_SUFFIXES, *OTHER_LANGUAGES, *sum(_MISTAKES, ()))
    if path.is_dir() or path.name.lower().endswith(endings):
        return True
    return path.is_file() and starts_like_a_program(path)


def runnable(path: Path, scratch: Path, zips_left: int = _MAX_NESTED_ZIPS) -> Path:
    """Raises `Refusal` with the reason, or `OSError`."""
    if is_zip(path):
        if not zips_left:
            raise bad_request("it is a zip inside a zip inside a zip")
        unzip(path, unpacked := new_folder(scratch))
        return runnable(unpacked, scratch, zips_left - 1)
    if not path.is_dir():
        for endings, advice in _MISTAKES.items():
            if path.name.lower().endswith(endings):
                raise bad_request(f"{quoted(path.name)} cannot be run: {advice}")
        if not looks_meant(path):
            raise bad_request("it is not a bot")
        find_source(path)
        return path
    try:
        find_source(path)
    except Refusal:
        files = own_files(path)
        if any(file.name.lower() == MANIFEST or _is_bot(file) for file in files):
            raise
        if not (meant := list(filter(looks_meant, files))):
            names = ", ".join(quoted(file.name) for file in files[:_NAMED_FILES])
            raise bad_request(f"it has no code, only {names}" if files else "it is empty") from None
        if zips := list(filter(is_zip, meant)):
            return runnable(only_one(zips, path), scratch, zips_left)
        if len(meant) > 1:
            raise
        return runnable(meant[0], scratch, zips_left)
    return path


def gather(uploads: Sequence[Upload], scratch: Path) -> tuple[Path, list[Upload]]:
    """One student's files under their own names, and the uploads that later ones replace."""
    uploads = sorted(uploads, key=lambda upload: (upload.order, upload.file_name))
    if whole := [upload for upload in uploads if upload.order and upload.path.is_dir()]:
        return whole[-1].path, whole[:-1]
    files = [upload for upload in uploads if upload.file_name and upload.path.is_file()]
    if not files:
        raise bad_request("only text or a link was handed in, and no file")
    latest = {upload.original_name.lower(): upload for upload in files}
    replaced = [u for u in files if u not in latest.values() and looks_meant(u.path)]
    imported = imports_of(upload.path for upload in latest.values())
    bots = [
        upload
        for upload in files
        if upload not in replaced
        and (is_zip(upload.path) or _is_bot(upload.path))
        and Path(upload.original_name).stem not in imported
    ]
    if MANIFEST not in latest:
        replaced += bots[:-1]
        if bots and is_zip(bots[-1].path):
            return bots[-1].path, replaced
    folder = new_folder(scratch)
    for upload in files:
        if upload not in replaced:
            shutil.copy(upload.path, copy := folder / upload.original_name)
            if starts_like_a_program(copy):  # a course site keeps no permissions
                copy.chmod(0o755)
            if not looks_meant(copy):  # the number in `level-1.txt` may be the student's own
                shutil.copy(upload.path, folder / upload.file_name)
    return folder, replaced


def imports_of(paths: Iterable[Path]) -> set[str]:
    """The names that these Python files import, or require if they are JavaScript."""
    names: set[str] = set()
    for path in paths:
        try:
            if path.suffix.lower() == ".py":
                for lines in _IMPORTS.findall(read_source(path)):
                    names.update(re.findall(r"\w+", " ".join(lines)))
            elif path.suffix.lower() in NODE_SUFFIXES:
                names.update(re.findall(r"""["']\./([\w-]+)""", read_source(path)))
        except (OSError, ValueError):
            continue  # it will fail to load, and say why
    return names


def own_files(folder: Path) -> list[Path]:
    files, folders = [], [folder]
    while folders:
        for path in filter(is_own, folders.pop().iterdir()):
            if path.is_file():
                files.append(path)
            elif path.is_dir() and not path.is_symlink():
                folders.append(path)
    return sorted(files)


def digest(path: Path) -> str:
    """Of a folder, only the code and zips count, since a bot may write files of its own."""
    try:
        if path.is_dir():
            code = (p for p in own_files(path) if p.suffix.lower() in (*_CODE, ".zip"))
            return hashlib.sha256("".join(map(digest, code)).encode()).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"  # it will fail to import, and say why
