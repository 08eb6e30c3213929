"""`highwater bot --ladder` and `--tournament`: playing the games that a server arranges."""

from typing import Protocol

import attrs
import click

from highwater.cli.common.accounts import Accounts, open_accounts
from highwater.client.arena import split_tournament
from highwater.client.known_server import KnownServer
from highwater.client.live_room import LiveRoom
from highwater_protocol.arena import Player, TournamentView
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.values import printable


class Bot(Protocol):
    def check_can_play(self, game: str) -> None: ...

    async def play_arranged(self, server: KnownServer, room: LiveRoom) -> None: ...


@attrs.frozen(kw_only=True)
class AccountChoice:
    """Whose account plays: the key's, the named one, the signed-in one, or the bot's own."""

    key: str | None
    name: str | None
    bot_name: str
    class_code: str | None

    async def sign_in(self, accounts: Accounts, view: TournamentView | None = None) -> Player:
        if self.key or (accounts.client.key and self.name is None):
            player = await accounts.require_account()
            if self.key or view is None or not self._only_organises(player, view):
                return player
            _say(f"{player.name} organises this tournament, so the bot enters as {self.bot_name}.")
        try:
            player, _ = await accounts.use_account(
                self.name or self.bot_name, bot=True, code=self.class_code
            )
        except Refusal as refusal:
            if refusal.code == Code.NAME_TAKEN:
                raise Refusal(refusal.code, f"{refusal} (--name NAME, or --key KEY)") from None
            raise
        return player

    def _only_organises(self, player: Player, view: TournamentView) -> bool:
        """After the start, the command resumes the organiser's own entry if the bot has none."""
        names = {row.name for row in view.standings}
        resumes = view.tournament.status != "waiting" and self.bot_name not in names
        return player.id == view.tournament.organiser and not (resumes and player.name in names)


async def play_arranged_games(
    choice: AccountChoice,
    bot: Bot,
    server: str | None,
    tournament: str | None,
    game: str,
    games: int | None,
) -> None:
    """Play a tournament to its end, or else on a game's ladder until `games` are played."""
    linked = tournament and split_tournament(tournament)[0]
    async with open_accounts(linked or server, choice.key) as accounts:
        client = accounts.client
        if accounts.server.is_local:
            raise click.ClickException(
                "no server is running here to find opponents on: name one with --server URL"
            )
        # The link and the game are checked before an account is made.
        view = None if tournament is None else await client.tournament(tournament)
        if view is not None:
            game, seats = view.tournament.game, view.tournament.seats
        else:
            game = full_name(game, [each.name for each in await client.games()])
            seats = (await client.leaderboard(limit=1, game=game)).seats
        bot.check_can_play(game)
        player = await choice.sign_in(accounts, view)
        if tournament is None:
            page = f"{client.server}/p/{player.id}" + f"?game={game}" * (game != DEFAULT_GAME)
            _say(f"{player.name} is on the ladder of {game}, for {seats} players: {page}")
        else:
            entered = await client.enter(tournament)
            _say(f"{player.name} is in {entered.name}: {entered.url}")
            if view is not None and any(row.player == player.id for row in view.standings):
                _say("That entry was there already. To enter another bot, add --name NAME.")
        _say("Waiting for a game. Ctrl-C stops, and the same command resumes.")
        played = 0
        async for room_id in client.arranged_games(tournament, game=game):
            await _play_room(accounts, room_id, bot, player)
            if (played := played + 1) == games:
                break
        click.echo(printable(await _summary(accounts, player, tournament, game)))


async def _play_room(accounts: Accounts, room_id: str, bot: Bot, player: Player) -> None:
    try:
        async with accounts.client.connect(room_id, accounts.client.key) as room:
            await bot.play_arranged(accounts.server, room)
    except Refusal as refusal:
        if refusal.code != Code.REPLACED:
            raise
        message = f"another program now plays as {player.name}: give each bot its own --name"
        raise Refusal(refusal.code, message) from None


async def _summary(accounts: Accounts, player: Player, tournament: str | None, game: str) -> str:
    if tournament is None:
        now = await accounts.client.account(game=game)
        return f"{now.name} is rated {now.rating} ± {now.uncertainty}."
    standings = (await accounts.client.tournament(tournament)).standings
    for row in standings:
        if row.player == player.id:
            return f"{row.name} is placed {row.rank} of {len(standings)}. Points: {row.points:g}."
    return f"{player.name} has been withdrawn."


def _say(line: str) -> None:
    click.echo(printable(line), err=True)
