"""`highwater admin backup`, `restore` and `copy`."""

import asyncio
import contextlib
import importlib.util
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from highwater.cli.admin.client import AdminClient, online, read_config, say
from highwater.cli.common.arguments import EXISTING_FILE
from highwater.cli.serve.config import settings_options
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import printable
from highwater_server.settings import without_secrets
from highwater_server.store.backups import check_file, contents_of
from highwater_server.store.interface import Damaged, StoreError
from highwater_server.store.salvage import has_lost_rows, salvage
from highwater_server.store.scratch import scratch_folder
from highwater_server.store.sqlite.file import FILE_NAME

_DATABASE_HELP = "An empty PostgreSQL database. Better given as HIGHWATER_DATABASE."


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace FILE, once the new backup is whole.")
@online
async def backup(client: AdminClient, file: Path, replace: bool) -> None:
    """Save all that a running server keeps. Games go on.

    If its data is damaged, this saves all that can be read, names the rest, and exits with 1.
    """
    path = _target_of(file, replace=replace)
    try:
        with scratch_folder(path.parent) as folder:  # on the same disk, so the move is one step
            with (download := folder / "download").open("wb") as draft:
                await client.download_backup(draft)
            sound, lost = _made_sound(download)
            if lost and path.exists():  # the earlier backup may have what this one lacks
                file = path = path.with_name(f"{path.name}.partial")
            _move_durably(sound, path)
    except OSError as error:
        raise _failure(f"cannot write {file}: {error.strerror}") from None
    say(f"Backed up to {file} ({path.stat().st_size / 1e6:.1f} MB).")
    if sound != download:
        _report(lost)
        advice = "the server's data is damaged: stop it, and restore a backup into an empty folder"
        if lost:
            raise _failure(f"the backup is not whole, because {advice}")
        click.echo(f"Warning: the backup is whole, but {advice}.", err=True)


def _made_sound(download: Path) -> tuple[Path, list[str]]:
    """The file itself if it is sound, or else all that can be read of it, and what cannot."""
    try:
        with contextlib.suppress(Damaged):
            check_file(download)
            if not has_lost_rows(download):
                return download, []
        lost = salvage(download, salvaged := download.with_name("salvaged"))
        check_file(salvaged)
    except StoreError as error:
        cause = str(error).replace(str(download), "what the server sent")
        raise _failure(f"no backup was kept: {cause}") from None
    return salvaged, lost


def _move_durably(draft: Path, path: Path) -> None:
    draft.chmod(0o600)
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def _report(lost: list[str]) -> None:
    for each in lost:
        click.echo(printable(f"Could not read {each}."), err=True)


def _target_of(file: Path, *, replace: bool) -> Path:
    path = file.resolve()
    if path.with_name(f"{path.name}-wal").exists() or (path.exists() and not path.is_file()):
        raise _failure(f"{file} is a database in use, or not a plain file. Choose another name")
    if path.exists() and not replace:
        raise _failure(f"{file} exists. Choose another name, or add --replace")
    return path


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--skip-damaged", is_flag=True, help="Restore all that can be read, and name the rest."
)
@settings_options(data="A new or empty data folder.", database=_DATABASE_HELP)
def restore(file: Path, skip_damaged: bool, **flags: Any) -> None:
    """Put a backup into an empty data folder or database.

    It needs no server. With neither --data nor --database, it goes where `highwater serve` would
    look.
    """
    if flags["data"] and flags["database"]:
        raise click.UsageError("give --data or --database, not both")
    config = read_config(flags)
    database = None if flags["data"] else config.get("database")
    with _readable_part(file) if skip_damaged else contextlib.nullcontext(file) as sound:
        say(f"Restored {asyncio.run(_put(sound, database or config.data))}.")


@contextlib.contextmanager
def _readable_part(file: Path) -> Iterator[Path]:
    with scratch_folder() as folder:
        try:
            _report(salvage(file, folder / FILE_NAME))
        except StoreError as error:
            raise _failure(str(error)) from None
        yield folder / FILE_NAME


@click.command()
@settings_options(data="The stopped server's data folder.", database=_DATABASE_HELP)
def copy(**flags: Any) -> None:
    """Copy a stopped server's data folder into PostgreSQL.

    The folder is left as it is.
    """
    config = read_config(flags)
    if (database := config.get("database")) is None:
        raise click.UsageError("--database is needed: an empty PostgreSQL database to copy into")
    if not (file := config.data / FILE_NAME).is_file():
        raise _failure(f"{config.data} is not a server's data folder: it has no {FILE_NAME}")
    say(f"Copied {asyncio.run(_put(file, database))}, and compared every row.")


COMMANDS = [backup, restore, copy]


async def _put(file: Path, target: Path | str) -> str:
    """Returns what went where."""
    if isinstance(target, str) and importlib.util.find_spec("asyncpg") is None:
        raise _failure('this needs asyncpg. In Highwater\'s folder, run: pip install ".[cluster]"')
    try:
        async with contents_of(file) as contents:
            if isinstance(target, Path):
                contents.restore_into(target)
            else:
                from highwater_server.store.postgres.transfer import load

                await load(target, contents)
    except Damaged as error:
        raise _failure(f"{error}. `restore --skip-damaged` saves what can be read") from None
    except StoreError as error:
        raise _failure(str(error)) from None
    counts, place = contents.counts, without_secrets(target) if isinstance(target, str) else target
    return (
        f"{_counted(counts['rooms'], 'room')}, {_counted(counts['entries'], 'change')} and "
        f"{_counted(counts['documents'], 'arena record')} to {place}"
    )


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _failure(message: str) -> Refusal:
    return Refusal(Code.UNAVAILABLE, message)
