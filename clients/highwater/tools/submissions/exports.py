"""What course sites put in the names of the files that they export."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from highwater_protocol.codec import decode_text
from highwater_protocol.errors import bad_request

ROSTER = "classroom_roster.csv"
CLASSROOM_ENDING = "-submissions"

_MAX_ROSTER_BYTES = 4 * 1024 * 1024
# Moodle: `Full Name_PARTICIPANT_assignsubmission_PLUGIN`, as a folder or before each file's name.
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_+assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL
)
# Canvas: `lastfirst[_LATE]_USER_ATTACHMENT_file`, or `…_USER_text.html` for what was typed in.
_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>[_-](?:LATE|late))?_(?P<id>\d+)_"
    r"(?:(?:question_\d+_)?(?P<upload>\d{3,18})_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
_COPY_NUMBER = re.compile(
    r"(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[^.]+$|$)"
)


class Upload(NamedTuple):
    """One file or folder of an export."""

    path: Path
    student: str
    student_id: str
    file_name: str
    """As the site has it. Empty for a folder of the student's files, or for typed text."""
    order: int
    """Higher for a later upload."""
    is_late: bool = False

    @property
    def original_name(self) -> str:
        """Canvas turns a second `bot.py` into `bot-1.py`, which would break imports.

        After several copies it adds a UUID instead of a number.
        """
        return _COPY_NUMBER.sub("", self.file_name) or self.file_name


def upload_of(path: Path) -> Upload | None:
    if found := _MOODLE.fullmatch(path.name):
        name = found["file"] if found["plugin"] == "file" else ""
        changed = path.lstat().st_mtime_ns if found["plugin"] == "file" else 0
        return Upload(path, found["name"].strip(), found["id"] or "", _safe(name), changed)
    if found := _CANVAS.fullmatch(path.name):
        name, order = _safe(found["file"] or ""), int(found["upload"] or 0)
        return Upload(path, found["name"], found["id"], name, order, bool(found["late"]))
    return None


def _safe(name: str) -> str:
    return name if name.strip(".") else name.replace(".", "_")


def classroom_prefix(folder_name: str, paths: Sequence[Path]) -> str:
    """GitHub Classroom clones into `ASSIGNMENT-submissions/ASSIGNMENT-USERNAME`."""
    prefix = f"{folder_name.removesuffix(CLASSROOM_ENDING)}-"
    if folder_name.endswith(CLASSROOM_ENDING) and any(p.name.startswith(prefix) for p in paths):
        return prefix
    clones = [path.name for path in paths if os.path.exists(path / ".git")]  # noqa: PTH110
    shared = os.path.commonprefix(clones) if len(clones) > 1 else ""  # noqa: RUF071
    return shared[: shared.rfind("-") + 1]


def read_roster(path: Path) -> dict[str, str]:
    """GitHub Classroom's roster: who has each username, which is in lower case."""
    with path.open("rb") as file:
        text = decode_text(file.read(_MAX_ROSTER_BYTES))
    for delimiter in ",;\t":
        try:
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
            for row in rows:
                headings = [cell.strip().lower() for cell in row]
                if "identifier" in headings and "github_username" in headings:
                    name, user = map(headings.index, ("identifier", "github_username"))
                    filled = (cells for cells in rows if len(cells) > max(name, user))
                    return {cells[user].strip().lower(): cells[name].strip() for cells in filled}
        except csv.Error:
            continue
    raise bad_request(f"{ROSTER} needs the columns identifier and github_username")
