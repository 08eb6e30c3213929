"""`highwater bot`: a bot plays in a room."""

import contextlib
import functools
import os
from pathlib import Path
from urllib.parse import quote

import click

from highwater.cli.arranged_games import AccountChoice, play_arranged_games
from highwater.cli.common.accounts import code_option, key_option
from highwater.cli.common.arguments import Assignments, seed_option, set_option
from highwater.cli.common.bot_argument import BOT
from highwater.cli.common.servers import open_room, open_server, server_option
from highwater.cli.common.signals import run_until_stopped
from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater.client.live_room import Connection, LiveRoom, Update
from highwater.files import write_whole
from highwater.runner.faults import BotFailed
from highwater.runner.journal import with_thoughts
from highwater.runner.online import BotThread, play_online
from highwater.runner.players import LocalPlayer, Player
from highwater.runner.process import ProcessPlayer
from highwater.runner.seats import find_seat, follow_rematch
from highwater.runner.supervised import ATTENDED
from highwater.terminal.entering import find_game
from highwater_games.botkit.house import house_bot
from highwater_games.registry import game_names, rules_of
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.values import Map, printable

_NAME_LENGTH = 32
_OUTCOMES = {"win": "won", "loss": "lost", "draw": "drew"}


@click.command()
@click.argument("source", metavar="BOT", type=BOT)
@click.option("--join", "room", metavar="ROOM", help="An invite link, or a room's code.")
@click.option("--new", "game", metavar="GAME", help="Open a room instead, and print its link.")
@click.option("--ladder", is_flag=True, help="Keep playing rated games instead, under an account.")
@click.option("--tournament", metavar="LINK", help="Sign up for a tournament instead, and play it.")
@click.option(
    "--game", "rated_in", metavar="GAME", help=f"With --ladder: which; {DEFAULT_GAME} unless given."
)
@click.option("--games", type=click.IntRange(1), metavar="N", help="With --ladder: stop after N.")
@click.option("--against", metavar="BOT", help="With --new: seat this house bot opposite.")
@click.option("--daily", is_flag=True, help="With --new: play the game's challenge of the day.")
@seed_option
@set_option
@click.option("--name", help="The bot's name in the room. By default, its file's.")
@click.option("--password", envvar="HIGHWATER_PASSWORD", show_envvar=True, help="The room's.")
@click.option("--my-seat", is_flag=True, help="Play the seat that you hold yourself.")
@click.option("--rematch", is_flag=True, help="After each game, ask for another.")
@click.option(
    "--replays",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Save each game's replay in this folder, with the bot's notes and prints.",
)
@code_option
@key_option
@server_option
def bot(
    source: Path | str,
    room: str | None,
    game: str | None,
    ladder: bool,
    tournament: str | None,
    rated_in: str | None,
    games: int | None,
    against: str | None,
    daily: bool,
    seed: int | str | None,
    assigned: Assignments,
    name: str | None,
    password: str | None,
    my_seat: bool,
    rematch: bool,
    replays: Path | None,
    class_code: str | None,
    key: str | None,
    server: str | None,
) -> None:
    """Let a bot play in a room. Run the same command again to resume its seat.

    BOT is a Python file with a function move(turn), a .js file, a program, a folder, a zip, or
    a house bot: random, greedy or expert.
    """
    arranged = ladder or tournament is not None
    if ladder + sum(place is not None for place in (room, game, tournament)) != 1:
        raise click.UsageError(
            "say where to play: --join ROOM, or else --new GAME, --ladder or --tournament LINK"
        )
    if arranged and (against or assigned or rematch):
        raise click.UsageError("the server arranges these games: drop --against, --set, --rematch")
    if (games or rated_in) and not ladder:
        raise click.UsageError("--games is for --ladder" if games else "--game is for --ladder")
    if room is not None and (against or assigned):
        raise click.UsageError("--against and --set are for a room of its own: use --new GAME")
    if daily and game is None:
        raise click.UsageError("--daily needs a room of its own: use --new GAME")
    if my_seat and room is None:
        raise click.UsageError("--my-seat needs the room that you sit in: use --join ROOM")

    async def run() -> None:
        visit = _BotSession(source, player, replays, name, password, seed)
        await visit.load()
        if arranged:
            caller = AccountChoice(key=key, name=name, bot_name=visit.name, class_code=class_code)
            await play_arranged_games(
                caller, visit, server, tournament, rated_in or DEFAULT_GAME, games
            )
            return
        async with contextlib.AsyncExitStack() as stack:
            if room is not None:
                found, room_id = await stack.enter_async_context(open_room(room, server))
                ticket = await visit.join(found, room_id, my_seat=my_seat)
            else:
                found = await stack.enter_async_context(open_server(server))
                ticket = await visit.open(found, game or "", assigned, against, daily=daily)
            await visit.play(found, ticket, rematch=rematch)

    with _player_for(source) as player:
        run_until_stopped(run())


def _player_for(source: Path | str) -> Player:
    if isinstance(source, str):
        return LocalPlayer(source)
    return ProcessPlayer(source, ATTENDED, on_output=functools.partial(os.write, 1))


class _BotSession:
    def __init__(
        self,
        source: Path | str,
        player: Player,
        replays: Path | None,
        name: str | None,
        password: str | None,
        seed: int | str | None,
    ) -> None:
        self._source, self._password, self._seed = source, password, seed
        self._player, self._thread, self._replays = player, BotThread(), replays
        self._name = name or printable(self._player.name)[:_NAME_LENGTH]
        self._game_seed: int | str | None = None
        self._is_arranged = False

    @property
    def name(self) -> str:
        return self._name

    async def load(self) -> None:
        """First of all, so that a broken file takes nobody's seat."""
        try:
            await self._thread.run(self._player.load)
        except BotFailed as failure:
            raise click.ClickException(failure.fault.explain(self._name)) from None

    async def join(self, server: KnownServer, room: str, *, my_seat: bool) -> Ticket:
        self.check_can_play((await server.client.room(room)).game)
        if not my_seat:
            return await find_seat(server, room, self._name, self._password)
        for ticket in server.tickets(room=room):
            if ticket.token is not None:
                return ticket
        raise click.ClickException(f"you hold no seat in room {room} on this machine")

    async def open(
        self,
        server: KnownServer,
        typed: str,
        assigned: Assignments,
        against: str | None,
        *,
        daily: bool,
    ) -> Ticket:
        info = await find_game(server, typed)
        game, options = info.name, assigned.typed_by(info.options)
        if game in game_names():
            self.check_can_play(game)
            options = options if daily else rules_of(game).options_for_bots() | options
        fields = {"daily": True} if daily else {}  # which a released server does not know
        made, warnings = await server.create(
            game, options=options, seed=self._seed, password=self._password, **fields
        )
        self._game_seed = self._seed
        for warning in warnings:
            _say(f"Warning: {warning}")
        try:
            ticket = await find_seat(server, made.room, self._name, self._password)
            if against is not None:
                await server.client.seat_house_bot(made.room, made.host_token or "", against)
        except Refusal:
            await server.client.delete_room(made.room, made.host_token or "")
            raise
        return ticket

    async def play(self, server: KnownServer, ticket: Ticket, *, rematch: bool) -> None:
        while True:
            try:
                async with server.client.connect(ticket.room, ticket.token) as room:
                    await self._play_one(server, room)
                    if not rematch:
                        return
                    await server.client.rematch(room.id, ticket.token or "")
                    _say("Asked for a rematch. Ctrl-C stops.")
                    sequel = (await room.wait_for(lambda state: state["next"]))["next"]
                ticket, self._game_seed = await follow_rematch(server, ticket, sequel), None
            except Refusal as refusal:
                if refusal.code != Code.REPLACED or not ticket.holder:
                    raise
                ticket = await self._another_seat(server, ticket.room, refusal)

    async def play_arranged(self, server: KnownServer, room: LiveRoom) -> None:
        self._name, self._is_arranged = room.state["seats"][room.seat]["name"], True
        await self._play_one(server, room)

    async def _another_seat(self, server: KnownServer, room: str, replaced: Refusal) -> Ticket:
        """Two copies that start together may both go for one seat."""
        try:
            return await find_seat(server, room, self._name, self._password, insist=False)
        except Refusal:
            raise replaced from None

    async def _play_one(self, server: KnownServer, room: LiveRoom) -> None:
        _say(f"{self._name} has seat {room.seat} of {room.game}: {room.url}")
        if room.state["status"] == "waiting":
            _say("Waiting for an opponent.")
        stop_listening = room.listen(_report_connection)
        thoughts: dict[int, Map] = {}
        try:
            await play_online(
                self._player, self._thread, room, self._seed, thoughts if self._replays else None
            )
        except BotFailed as failure:
            seed = self._game_seed
            how = "as before" if self._is_arranged else f"with --join {room.url}"
            where = (
                f"Room {room.id}, seat {room.seat}, "
                f"{'with its seed hidden until the end' if seed is None else f'seed {seed}'}.\n"
                f"The seat is kept{', and its clock runs' if room.clock else ''}. "
                f"Mend the bot, and run it {how}"
            )
            raise click.ClickException(failure.fault.explain(self._name, where)) from None
        finally:
            stop_listening()
        click.echo(printable(self._outcome(room, (await server.client.room(room.id)).seed)))
        if self._replays:
            replay = await server.client.replay(room.id, seat=room.seat)
            path = self._replays / f"{quote(room.id, safe='')}.jsonl"
            _save(path, with_thoughts(replay.encode(), thoughts))

    def _outcome(self, room: LiveRoom, seed: int | str | None) -> str:
        result, seat = room.state["result"], room.seat or 0
        scores = result["scores"][seat:] + result["scores"][:seat]
        verb = _OUTCOMES.get(dict(enumerate(result["outcomes"])).get(seat, ""), "finished")
        summary = f"{self._name} {verb}, scoring {' to '.join(map(str, scores))}."
        shown = "" if seed is None else f" Seed: {seed}"
        return f"{summary} {room.state.get('ending', '')}{shown}"

    def check_can_play(self, game: str) -> None:
        if isinstance(self._source, str):
            house_bot(self._source, game)
        try:
            self._player.check_can_play(game)
        except BotFailed as failure:
            raise click.ClickException(failure.fault.explain(self._name)) from None


def _save(path: Path, replay: bytes) -> None:
    """A failure does not stop the bot, which may have other games to play."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, replay)
    except OSError as error:
        _say(f"Cannot write {path}: {error.strerror}")
    else:
        _say(f"Saved {path}")


def _report_connection(update: Update) -> None:
    if isinstance(update, Connection) and update.failure is None:
        _say("Connected again." if update.connected else "The connection is lost. Trying again.")


def _say(line: str) -> None:
    click.echo(printable(line), err=True)
