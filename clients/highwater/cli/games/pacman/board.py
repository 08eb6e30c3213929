"""`highwater board`: check a Pac-Man board file and show it."""

from collections.abc import Sequence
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
from highwater_games.pacman.capture.rules import Capture
from highwater_games.pacman.capture.seen import drawing_of
from highwater_games.pacman.duel import Duel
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
@click.option("--game", metavar="GAME", help="Adapt the board to duel, solo, arcade or capture.")
@seed_option
@set_option
def board(file: Path, game: str | None, seed: int | str | None, assigned: Assignments) -> None:
    """Check a Pac-Man board file and print its plain display.

    FILE is a matrix of codes, the plain display, a UC Berkeley or Pelita layout, or a save.
    Each change that the board needs is reported on standard error.
    """
    game = None if game is None else full_name(game, [*_GAMES, Capture.name])
    options = assigned.typed_by({}) | {"board": read_text_file(file)}
    try:
        drawn, warnings = _as_drawn(options) if game is None else _adapted(game, options, seed or 0)
    except Refusal as refusal:
        if not blames_board(refusal):
            raise
        reason = refusal.message.removeprefix("board: ")
        raise click.ClickException(printable(f"{file}: {reason}")) from None
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    click.echo(drawn, nl=False)


def _as_drawn(asked: Map) -> tuple[str, Sequence[str]]:
    wrap = read(BoardOptions, asked, "options").wrap
    layout, save = read_board(asked["board"])
    layout.wall_off_unreachable(wrap or (save is not None and save.options.get("wrap") is True))
    return layout.display(), layout.warnings


def _adapted(name: str, asked: Map, seed: int | str) -> tuple[str, Sequence[str]]:
    if name == Capture.name:  # the plain display has no symbols for teams, and Pelita's layout has
        teams = Capture.start(read_options(Capture, asked), Rng(seed))
        return drawing_of(teams.view(), [each.pos for each in teams.characters]), teams.warnings
    game = _GAMES[name].start(read_options(_GAMES[name], asked), Rng(seed))
    layout = game.layout()
    return layout.display(), [*layout.warnings, *game.warnings]
