"""Whether a command carries on the tournament in the results folder, or starts another."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import attrs

from highwater.tools.submissions.reading import Entry
from highwater.tools.tournament.folder import Folder, python_files_of
from highwater.tools.tournament.records import TournamentSetup
from highwater.tools.tournament.results import OUTPUTS
from highwater.tools.tournament.state_file import StateFile
from highwater_games.tournaments import Tournament
from highwater_protocol.errors import bad_request
from highwater_protocol.values import printable

_NAMED_CHANGES = 5
_NOT_OPTIONS = ("files", "names", "python_files_only", "options", "lineup")


def begun_with_python_files(
    state_file: StateFile, folder: Path, entries: Sequence[Entry]
) -> Folder | None:
    """The field to carry on with, if the state file's tournament let only .py files play."""
    earlier = state_file.setup()
    if not (earlier and earlier.python_files_only and folder.is_dir()):
        return None
    field = python_files_of(folder, entries)
    is_unchanged = field.digests == earlier.files
    return field if is_unchanged or not _is_finished(earlier, state_file) else None


def resume_or_begin(state_file: StateFile, setup: TournamentSetup, *, restart: bool) -> Path | None:
    """Make the state file this setup's. If it held another's results, say where they have gone."""
    earlier, kept_in, folder = state_file.setup(), None, state_file.path.parent
    if earlier == setup and not restart:
        return None
    if earlier and state_file.matches():
        if not restart and not _is_finished(earlier, state_file):
            raise bad_request(
                f"{folder} holds an unfinished tournament, and this has changed since: "
                f"{_changes(earlier, setup)}. Undo that to resume it, or add --restart"
            )
        kept_in = _set_aside(state_file)
    state_file.begin(setup)
    return kept_in


def _is_finished(setup: TournamentSetup, state_file: StateFile) -> bool:
    matches = [record.match(setup.lineup) for record in state_file.matches()]
    try:
        return Tournament(
            setup.format, setup.names, setup.seed, matches, rounds=setup.rounds, lineup=setup.lineup
        ).finished
    except ValueError:
        return False


def _changes(earlier: TournamentSetup, now: TournamentSetup) -> str:
    before, after = attrs.asdict(earlier), attrs.asdict(now)
    changes = [
        f"--{name.replace('_', '-')} (it was {before[name]})"
        for name in before
        if name not in _NOT_OPTIONS and before[name] != after[name]
    ]
    if earlier.options != now.options:
        changes.append("--set or --board")
    changes += sorted({file for file, _ in earlier.files.items() ^ now.files.items()})
    more = len(changes) - _NAMED_CHANGES
    return printable(", ".join(changes[:_NAMED_CHANGES]) + f" and {more} more" * (more > 0))


def _set_aside(state_file: StateFile) -> Path:
    results = state_file.path.parent
    candidates = (results / f"earlier-{number}" for number in itertools.count(1))
    folder = next(path for path in candidates if not path.exists())
    folder.mkdir()
    state_file.copy_to(folder)
    for name in OUTPUTS:
        if (results / name).exists():
            (results / name).rename(folder / name)
    return folder
