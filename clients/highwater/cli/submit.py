"""`highwater submit`."""

import asyncio
from pathlib import Path

import click

from highwater.cli.arranged_games import AccountChoice
from highwater.cli.common.accounts import code_option, key_option, open_accounts
from highwater.cli.common.bot_argument import BOT
from highwater.cli.common.servers import server_option
from highwater.client.arena import split_tournament
from highwater.client.league import LeagueClient
from highwater.league.packing import packed
from highwater.runner.sources import bot_name
from highwater_protocol.errors import Refusal
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.league import Trial
from highwater_protocol.values import printable

_POLL_S = 0.5
_RUNNER_WAIT_S = 3
"""A runner that has just been started takes a moment to connect."""
_MISSING = ("ModuleNotFoundError", "FileNotFoundError", "Cannot find module")
_OUTCOMES = {"win": "won", "loss": "lost", "draw": "drew", None: "was stopped early in"}


@click.command()
@click.argument("bot", type=BOT)
@click.option("--game", metavar="GAME", help=f"What it plays.  [default: {DEFAULT_GAME}]")
@click.option("--name", metavar="NAME", help="Its account, which is made if there is none.")
@click.option("--tournament", metavar="LINK", help="Also enter it. The organiser gets its source.")
@click.option("--no-wait", is_flag=True, help="Do not wait for the result of its trial.")
@server_option
@key_option
@code_option
def submit(
    bot: Path | str,
    game: str | None,
    name: str | None,
    tournament: str | None,
    no_wait: bool,
    server: str | None,
    key: str | None,
    class_code: str | None,
) -> None:
    """Hand BOT to a server, which plays it on the ladder while you are away.

    BOT is a file, a folder or a zip. It is tried in one game first, and replaces your last version
    only if it works. If it does not, the exit status is 1.
    """
    own_name = bot if isinstance(bot, str) else bot_name(bot)
    choice = AccountChoice(key=key, name=name, bot_name=own_name, class_code=class_code)
    asyncio.run(_submit(bot, choice, server, game, tournament, waits=not no_wait))


async def _submit(
    bot: Path | str,
    choice: AccountChoice,
    server: str | None,
    game: str | None,
    tournament: str | None,
    *,
    waits: bool,
) -> None:
    linked = tournament and split_tournament(tournament)[0]
    async with (
        open_accounts(linked or server, choice.key) as accounts,
        LeagueClient(accounts.client.server) as client,
    ):
        if accounts.server.is_local:
            raise click.ClickException("no server is running here: name one with --server URL")
        # The game and the file are checked before an account is made.
        game = await _game_meant(client, game, tournament)
        file_name, data = _pack(bot, (await client.overview(game)).submission_bytes)
        player = await choice.sign_in(accounts)
        client.key = accounts.client.key
        number = (await client.submit(game, file_name, data)).number
        page = f"{client.server}/league" + f"?game={game}" * (game != DEFAULT_GAME)
        _say(f"Version {number} of {player.name} is submitted: {page}")
        if tournament is not None:
            await client.enter_bot(tournament)
            _say("It is entered in the tournament, whose organiser will get the final version.")
        if waits and (trial := await _trial_of(client, player.id, game, number)):
            is_one_file = not file_name.lower().endswith(".zip")
            await _show_trial(client, player.id, game, trial, is_one_file=is_one_file)


async def _game_meant(client: LeagueClient, game: str | None, tournament: str | None) -> str:
    named = full_name(game or DEFAULT_GAME, [each.name for each in await client.games()])
    if tournament is None:
        return named
    played = (await client.tournament(tournament)).tournament.game
    if game is not None and named != played:
        raise click.ClickException(printable(f"that tournament is of {played}, not {named}"))
    return played


def _pack(bot: Path | str, most_bytes: int) -> tuple[str, bytes]:
    try:
        return packed(bot, most_bytes)
    except (OSError, Refusal) as error:
        reason = error.message if isinstance(error, Refusal) else error.strerror
        raise click.ClickException(printable(f"cannot submit {bot}: {reason}")) from None


async def _trial_of(client: LeagueClient, player: str, game: str, number: int) -> Trial | None:
    unattended_s = 0.0
    while unattended_s < _RUNNER_WAIT_S:
        view = await client.bot(player, game)
        if trial := next((each.trial for each in view.versions if each.number == number), None):
            return trial
        unattended_s = 0 if view.runners else unattended_s + _POLL_S
        await asyncio.sleep(_POLL_S)
    _say("This server has no runner just now. It is kept, and will be tried when one connects.")
    return None


async def _show_trial(
    client: LeagueClient, player: str, game: str, trial: Trial, *, is_one_file: bool
) -> None:
    replay = f"{client.server}/replay?room={trial.room}"
    if not trial.fault:
        scores = " to ".join(map(str, trial.scores))
        _say(f"It works, and {_OUTCOMES[trial.outcome]} its trial, {scores}: {replay}")
        _say("It now plays on the ladder, whether or not this machine is on.")
        return
    log = (await client.notes(player, trial.room)).log
    for line in log.split("\n"):
        click.echo(printable(line), err=True)
    if is_one_file and any(error in log for error in _MISSING):
        click.echo("A file goes alone. If it needs files beside it, submit its folder.", err=True)
    active = (await client.bot(player, game)).active
    instead = f"Version {active} plays on" if active else "Nothing plays yet"
    raise click.ClickException(f"it failed its trial ({replay}). {instead}.")


def _say(line: str) -> None:
    click.echo(printable(line))
