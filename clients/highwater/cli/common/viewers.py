"""The option that chooses whose secrets a watcher sees."""

import click

from highwater_protocol.rest import Viewer


def _viewer(_: click.Context, __: click.Parameter, typed: str | None) -> Viewer:
    if typed is None:
        return None
    if typed == "all":
        return "all"
    if not (typed.isascii() and typed.isdecimal() and len(typed) < 4 and int(typed)):
        raise click.BadParameter("give `all`, or a player's number, counting from 1")
    return int(typed) - 1


see_option = click.option(
    "--see",
    metavar="WHO",
    callback=_viewer,
    help="In a game with secrets, whose to show: `all`, or a player's number from 1.",
)
