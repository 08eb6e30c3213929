"""`highwater tournament host`, `start`, `show` and `delete`: tournaments on a server."""

import asyncio
import json
from collections.abc import Awaitable, Callable

import click
from click.core import ParameterSource

from highwater.cli.common.accounts import Accounts, key_option, open_accounts
from highwater.cli.common.arguments import Assignments, set_option
from highwater.cli.common.servers import server_option
from highwater.client.arena import split_tournament
from highwater_games.tournaments import FORMATS, TITLES
from highwater_games.tournaments.wording import TIE_BREAKS
from highwater_protocol.arena import Tournament, TournamentView
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.shapes import write
from highwater_protocol.values import printable

_tournament_argument = click.argument("tournament")


@click.command()
@click.argument("name")
@click.option(
    "--game", default=DEFAULT_GAME, show_default=True, help="Any game of turns, for 2 to 8."
)
@click.option("--format", "kind", type=click.Choice(FORMATS), default="swiss", show_default=True)
@click.option("--rounds", type=int, help="For a Swiss. By default, enough to find a winner.")
@click.option("--move-s", type=float, default=5, show_default=True, help="Free time for a move.")
@click.option("--bank-s", type=float, default=300, show_default=True, help="Extra time in a game.")
@click.option(
    "--show-up-s", type=int, default=120, show_default=True, help="Time to make a first move."
)
@set_option
@key_option
@server_option
def host(
    name: str,
    game: str,
    kind: str,
    rounds: int | None,
    move_s: float,
    bank_s: float,
    show_up_s: int,
    assigned: Assignments,
    key: str | None,
    server: str | None,
) -> None:
    """Open a tournament on a server, and print its sign-up link.

    With neither --move-s nor --bank-s, a game that has a usual clock keeps it.
    """
    source_of = click.get_current_context().get_parameter_source
    is_timed = any(source_of(flag) != ParameterSource.DEFAULT for flag in ("move_s", "bank_s"))
    clock = {"clock": {"move_s": move_s, "bank_s": bank_s}} if is_timed else {}

    async def create(accounts: Accounts) -> None:
        if accounts.server.is_local:
            raise click.ClickException("others must be able to join: run `highwater serve --lan`")
        await accounts.require_account()
        offered = {each.name: each for each in await accounts.client.games()}
        info = offered[full_name(game, list(offered))]
        made = await accounts.client.create_tournament(
            name,
            game=info.name,
            format=kind,
            rounds=rounds,
            options=assigned.typed_by(info.options),
            show_up_s=show_up_s,
            **clock,
        )
        _say(
            f"{info.title}, at tables of {made.seats}, with {made.clock.move_s:g} s a move "
            f"and {made.clock.bank_s:g} s in the bank."
        )
        _say(f"People sign up, and everyone watches, at {made.url}")
        code = " --class-code CODE" * ("class_code" in (await accounts.client.info()).features)
        _say(f"A bot signs up with: highwater bot FILE --tournament {made.url} --name NAME{code}")
        _say(f"When all are in:     highwater tournament start {made.url}")

    _run(create, None, server, key)


@click.command()
@_tournament_argument
@key_option
@server_option
def start(tournament: str, key: str | None, server: str | None) -> None:
    """Start a tournament that you host. TOURNAMENT is its link or code."""

    async def begin(accounts: Accounts) -> None:
        await accounts.require_account()
        _say(_heading(await accounts.client.start_tournament(tournament)))

    _run(begin, tournament, server, key)


@click.command()
@_tournament_argument
@click.option("--json", "as_json", is_flag=True, help="Print what the server says, as JSON.")
@server_option
def show(tournament: str, as_json: bool, server: str | None) -> None:
    """Print a hosted tournament's standings."""

    async def print_standings(accounts: Accounts) -> None:
        view = await accounts.client.tournament(tournament)
        for line in [json.dumps(write(view))] if as_json else _table(view):
            _say(line)

    _run(print_standings, tournament, server, None)


@click.command()
@_tournament_argument
@click.confirmation_option(prompt="Its entries and standings will be gone. Delete it?")
@key_option
@server_option
def delete(tournament: str, key: str | None, server: str | None) -> None:
    """Delete a tournament that you host."""

    async def remove(accounts: Accounts) -> None:
        await accounts.require_account()
        await accounts.client.delete_tournament(tournament)
        _say("Deleted.")

    _run(remove, tournament, server, key)


COMMANDS = [host, start, show, delete]


def _run(
    task: Callable[[Accounts], Awaitable[None]],
    tournament: str | None,
    server: str | None,
    key: str | None,
) -> None:
    linked = tournament and split_tournament(tournament)[0]

    async def run() -> None:
        async with open_accounts(linked or server, key) as accounts:
            await task(accounts)

    asyncio.run(run())


def _heading(tournament: Tournament) -> str:
    progress = {
        "waiting": "signing up",
        "playing": f"round {tournament.round} of {tournament.rounds}",
        "finished": "finished",
    }[tournament.status]
    about = f"{tournament.game}, {TITLES[tournament.format]}, {progress}"
    return f"{tournament.name} ({about}): {tournament.url}"


def _table(view: TournamentView) -> list[str]:
    # The name comes last, so that no script or emoji can push a column out of line.
    rows = [
        f"{row.rank:>4} {row.points:>6g} {row.wins:>4} {row.draws:>5} {row.losses:>4}  {row.name}"
        for row in view.standings
    ]
    return [_heading(view.tournament), "Rank Points  Won Drawn Lost  Name", *rows, *_verdict(view)]


def _verdict(view: TournamentView) -> list[str]:
    if view.tournament.status != "finished":
        return []
    if view.winner is None:
        return ["There is no winner: the deciding games were not played."]
    how = f", level on points, by {TIE_BREAKS[view.tie_break]}" if view.tie_break else ""
    return [f"{view.standings[0].name} wins{how}."]


def _say(line: str) -> None:
    click.echo(printable(line))
