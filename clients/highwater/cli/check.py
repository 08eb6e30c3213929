"""`highwater check`: play an installed game, and say what is wrong with it."""

import shlex

import click

from highwater.cli.common.arguments import Assignments, seed_option, set_option
from highwater.tools.check.flaws import Flaw, blaming_the_game
from highwater.tools.check.leaks import Leak
from highwater.tools.check.run import STEPS, Checker, check_class
from highwater_games.registry import find_game, game_names
from highwater_games.running import read_options
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.game_names import full_name
from highwater_protocol.schema import json_schema


@click.command()
@click.argument("game")
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="How many seeds to try.  [default: 5, or 1 with --seed]",
)
@click.option(
    "--steps",
    type=click.IntRange(1),
    default=STEPS,
    show_default=True,
    metavar="N",
    help="How many moves of each game to check. The rest is only played.",
)
@click.option("--ignore-leaks", is_flag=True, help="Do not look for secrets that others can see.")
@seed_option
@set_option
def check(
    game: str,
    games: int | None,
    steps: int,
    ignore_leaks: bool,
    seed: int | str | None,
    assigned: Assignments,
) -> None:
    """Play an installed game by its own legal actions, and check all that rooms rely on.

    For each seed it plays a random game, one that players leave, and one for each house bot.
    The exit status is 1 if something is wrong.
    """
    name = full_name(game, game_names())
    seeds = _seeds(1 if seed is None else seed, games or (5 if seed is None else 1))
    command = ["highwater", "check", name]
    command += [part for item in assigned.texts.items() for part in ("--set", "=".join(item))]
    command += ["--steps", str(steps)] * (steps != STEPS) + ["--ignore-leaks"] * ignore_leaks
    checked, each = 0, seeds[0]
    try:
        with blaming_the_game():
            kind = find_game(name)
        check_class(kind, name)
        options = kind.options_for_bots() | assigned.typed_by(json_schema(kind.options_type))
        read_options(kind, options)
        checker = Checker(kind, options, steps, seek_leaks=not ignore_leaks)
        for each in seeds:
            checked += checker.every_game(each, new_process=each == seeds[0])
    except Flaw as flaw:
        if (
            assigned
            and isinstance(cause := flaw.__cause__, Refusal)
            and cause.code == Code.BAD_REQUEST
        ):
            raise cause from None  # `start` refused the options, as it may
        click.echo("\n".join([f"{name} fails. {flaw}", *getattr(flaw, "__notes__", ())]))
        if isinstance(flaw, Leak):
            click.echo("If that is no secret, add --ignore-leaks.")
        click.echo(f"To see it again: {shlex.join([*command, '--seed', str(each)])}")
        raise SystemExit(1) from None
    tried = f"seed {seeds[0]}" if len(seeds) == 1 else f"{len(seeds)} seeds"
    click.echo(f"{name} passes: {checked:,} steps checked, with {tried}.")


def _seeds(first: int | str, count: int) -> list[int | str]:
    if isinstance(first, int):
        return [first + number for number in range(count)]
    return [first, *(f"{first}-{number}" for number in range(1, count))]
