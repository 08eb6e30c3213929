"""`highwater admin backup`, `restore` and `copy`."""

import asyncio
import contextlib
import importlib.util
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import click

from highwater.cli.admin.client import AdminClient, online, read_config, say
from highwater.cli.common.arguments import EXISTING_FILE
from highwater.cli.serve.config import settings_options
from highwater_protocol.errors import Code, Refusal
from highwater_server.settings import without_secrets
from highwater_server.store.backups import check_file, contents_of
from highwater_server.store.interface import StoreError
from highwater_server.store.sqlite.file import FILE_NAME

_DATABASE_HELP = "An empty PostgreSQL database. Better given as HIGHWATER_DATABASE."


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace FILE, once the new backup is whole.")
@online
async def backup(client: AdminClient, file: Path, replace: bool) -> None:
    """Save all that a running server keeps. Games go on."""
    try:
        with _keeping_if_sound(_target_of(file, replace=replace)) as draft:
            await client.download_backup(draft)
            size = draft.tell()
    except OSError as error:
        raise _failure(f"cannot write {file}: {error.strerror}") from None
    say(f"Backed up to {file} ({size / 1e6:.1f} MB).")


@contextlib.contextmanager
def _keeping_if_sound(path: Path) -> Iterator[BinaryIO]:
    # On the same disk, so that the move is one step.
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, "download")
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            check_file(draft)
        except StoreError as error:
            cause = str(error).replace(str(draft), "what the server sent")
            raise _failure(f"no backup was kept: {cause}") from None
        draft.replace(path)


def _target_of(file: Path, *, replace: bool) -> Path:
    path = file.resolve()
    if path.with_name(f"{path.name}-wal").exists() or (path.exists() and not path.is_file()):
        raise _failure(f"{file} is a database in use, or not a plain file. Choose another name")
    if path.exists() and not replace:
        raise _failure(f"{file} exists. Choose another name, or add --replace")
    return path


@click.command()
@click.argument("file", type=EXISTING_FILE)
@settings_options(data="A new or empty data folder.", database=_DATABASE_HELP)
def restore(file: Path, **flags: Any) -> None:
    """Put a backup into an empty data folder or database.

    It needs no server. With neither --data nor --database, it goes where `highwater serve` would
    look.
    """
    if flags["data"] and flags["database"]:
        raise click.UsageError("give --data or --database, not both")
    config = read_config(flags)
    database = None if flags["data"] else config.get("database")
    say(f"Restored {asyncio.run(_put(file, database or config.data))}.")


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
