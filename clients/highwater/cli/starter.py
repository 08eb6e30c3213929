"""`highwater starter`: a first bot, to copy and improve."""

import shutil
from pathlib import Path

import click

from highwater_protocol.values import printable

STARTERS = Path(__file__).parents[1] / "starters"


@click.command()
@click.argument("language", type=click.Choice(["python", "javascript", "c"], case_sensitive=False))
@click.argument("folder", type=click.Path(path_type=Path))
def starter(language: str, folder: Path) -> None:
    """Make the new FOLDER, with a bot in it that plays any game at random."""
    try:
        folder.mkdir(parents=True)
        for file in filter(Path.is_file, (STARTERS / language).iterdir()):
            shutil.copyfile(file, folder / file.name)
    except OSError as error:
        raise click.ClickException(printable(f"cannot make {folder}: {error.strerror}")) from None
    click.echo(printable(f"Try it with: highwater match {folder} random"))
