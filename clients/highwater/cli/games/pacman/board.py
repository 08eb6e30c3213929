"""`highwater board`: check a Pac-Man board file and show it."""

from pathlib import Path

import click

from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.failures import blames_board
from highwater_games.pacman.arcade import Arcade
from highwater_games.pacman.duel import Duel
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import BoardOptions
from highwater_games.pacman.reader import read_board
from highwater_games.pacman.solo import Solo
from highwater_games.rng import Rng
from highwater_games.running import read_options
from highwater_protocol.errors import Refusal
from highwater_protocol.game_names import full_name
from highwater_protocol.shapes import read
from highwater_protocol.values import Map, printable

_GAMES: dict[str, type[Duel | Solo | Arcade]] = {kind.name: kind for kind in (Duel, Solo, Arcade)}


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--game", metavar="GAME", help="Adapt the board to duel, solo or arcade.")
@seed_option
@set_option
def board(file: Path, game: str | None, seed: int | str | None, assigned: Assignments) -> None:
    """Check a Pac-Man board file and print its plain display.

    FILE is a matrix of codes, the plain display, a UC Berkeley or Pelita layout, or a save.
    Each change that the board needs is reported on standard error.
    """
    game = None if game is None else full_name(game, list(_GAMES))
    options = assigned.typed_by({}) | {"board": read_text_file(file)}
    try:
        layout = _as_drawn(options) if game is None else _adapted(game, options, seed or 0)
    except Refusal as refusal:
        if not blames_board(refusal):
            raise
        reason = refusal.message.removeprefix("board: ")
        raise click.ClickException(printable(f"{file}: {reason}")) from None
    for warning in layout.warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    click.echo(layout.display(), nl=False)


def _as_drawn(asked: Map) -> Layout:
    wrap = read(BoardOptions, asked, "options").wrap
    layout, save = read_board(asked["board"])
    layout.wall_off_unreachable(wrap or (save is not None and save.options.get("wrap") is True))
    return layout


def _adapted(name: str, asked: Map, seed: int | str) -> Layout:
    game = _GAMES[name].start(read_options(_GAMES[name], asked), Rng(seed))
    layout = game.layout()
    layout.warnings += game.warnings
    return layout
