"""`highwater new-game`: write a package to start a game from."""

import importlib.util
import re
from pathlib import Path

import click

from highwater.tools.new_game import module_of, write_package
from highwater_games.registry import game_names
from highwater_protocol.values import quoted

_NAME = re.compile(r"(?=.{1,40}$)[a-z][a-z0-9]*(-[a-z0-9]+)*")


@click.command("new-game")
@click.argument("name")
def new_game(name: str) -> None:
    """Make the folder NAME, with a small working game to change into your own.

    It has rules, a house bot, a view for each client, and tests.
    """
    if not _NAME.fullmatch(name):
        raise click.UsageError(
            "NAME must be up to 40 small letters, digits and single hyphens, beginning with a "
            f"letter, such as tug-of-war; not {quoted(name)}"
        )
    if name in game_names() or importlib.util.find_spec(module_of(name)):
        raise click.ClickException(f"the name {name} is taken by something that is installed")
    try:
        write_package(name, Path(name))
    except OSError as error:
        raise click.ClickException(f"cannot make {error.filename}: {error.strerror}") from None
    click.echo(
        f"The rules are in {Path(name, module_of(name), 'rules.py')}. To try them:\n\n"
        f'  cd {name}\n  pip install -e ".[test]"\n  pytest\n'
        f"  highwater check {name}\n  highwater play {name} --bot greedy"
    )
