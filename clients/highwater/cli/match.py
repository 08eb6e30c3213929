"""`highwater match`: bots play each other, with no server."""

import contextlib
import json
import os
import re
import secrets
import sys
import tempfile
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.bot_argument import BOT
from highwater.runner.referee import Referee
from highwater.runner.supervised import ATTENDED, ProcessLimits
from highwater.runner.workspace import Workspace
from highwater.tools.match.run import MatchSettings, MatchTally, NumberedGame, playing
from highwater.tools.match.summary import print_rows, print_summary
from highwater.tools.match.watching import WatchPage
from highwater.tools.parallel import MAX_WORKERS, progress_bar
from highwater_games.botkit.house import house_bot, house_bots_for
from highwater_games.registry import find_game, game_names
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.rest import ClockSetting
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import read
from highwater_protocol.values import Map, printable

_MAX_GAMES = 10_000_000
_COUNT = click.IntRange(1, _MAX_GAMES)
_SECONDS = click.FloatRange(0, 86_400)

_Chooser = Callable[[NumberedGame], bool]
_CHOOSERS: dict[str, _Chooser] = {
    "all": lambda game: True,
    "wins": lambda game: game.played.result.outcomes[game.seats[0]] == "win",
    "losses": lambda game: game.played.result.outcomes[game.seats[0]] == "loss",
    "faults": lambda game: any(game.played.faults),
}


def _read_keep(_: click.Context, __: click.Parameter, text: str | None) -> _Chooser | None:
    if text is None or text in _CHOOSERS:
        return _CHOOSERS.get(text or "")
    if not re.fullmatch(r"[0-9]{1,9}(, ?[0-9]{1,9})*", text):
        raise click.BadParameter(f"write {', '.join(_CHOOSERS)}, or games' numbers such as 3,17")
    numbers = set(map(int, text.split(",")))
    return lambda game: game.number in numbers


@click.command(context_settings={"show_default": True})
@click.argument("bots", metavar="BOT [BOT]", nargs=-1, required=True, type=BOT)
@click.option("--game", default=DEFAULT_GAME, metavar="GAME", help="Any game with a seat.")
@click.option("--games", type=_COUNT, default=100, metavar="N", help="How many to play.")
@seed_option
@set_option
@click.option(
    "--board", type=EXISTING_FILE, help="Play every game on this board, or from this save."
)
@click.option("--rows", is_flag=True, help="Print a row for each game too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the table.")
@click.option(
    "--replays",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Save replays in this folder, for `highwater replay`.",
)
@click.option("--watch", is_flag=True, help="Open the games in the browser afterwards.")
@click.option(
    "--keep",
    callback=_read_keep,
    metavar="WHICH",
    help="Which replays: all, the first bot's wins or losses, faults, or numbers such as 3,17.",
)
@click.option("--only", type=_COUNT, metavar="N", help="Play just game N of the seed's match.")
@click.option("--debug", is_flag=True, help="No clock or limits, and breakpoint() works.")
@click.option("--move-s", type=_SECONDS, default=1.0, metavar="S", help="Free time for a move.")
@click.option("--bank-s", type=_SECONDS, default=10.0, metavar="S", help="Extra time for a game.")
@click.option(
    "--memory-mib",
    type=click.IntRange(64),
    default=ProcessLimits().memory_mib,
    metavar="N",
    help="Memory for each bot.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Games at once; one for each core unless given. The result is the same.",
)
def match(
    bots: tuple[Path | str, ...],
    game: str,
    games: int,
    seed: int | str | None,
    assigned: Assignments,
    board: Path | None,
    rows: bool,
    as_json: bool,
    replays: Path | None,
    watch: bool,
    keep: _Chooser | None,
    only: int | None,
    debug: bool,
    move_s: float,
    bank_s: float,
    memory_mib: int,
    jobs: int | None,
) -> None:
    """Play bots against each other offline, each board from both seats.

    BOT is a Python file with a function move(turn), a .js file, a program, a folder, a zip, or
    a house bot: random, greedy or expert. A lone bot in a game for two plays greedy. A bot that
    crashes, hangs or moves illegally forfeits.
    """
    if keep and not (replays or watch):
        raise click.UsageError("--keep chooses among replays: add --replays FOLDER or --watch")
    if only and seed is None:
        raise click.UsageError("--only repeats a game of an earlier match: add its --seed")
    game = full_name(game, game_names())
    options = assigned.typed_by(json_schema(find_game(game).options_type))
    if board:
        options["board"] = read_text_file(board)
    seed = secrets.randbelow(10**9) if seed is None else seed
    clock = None if debug else read(ClockSetting, {"move_s": move_s, "bank_s": bank_s})
    limits = ATTENDED if debug else ProcessLimits(memory_mib=memory_mib)
    seated = _fill_seats(bots, game, options)
    numbers = [only] if only else range(1, games + 1)
    with Workspace() as workspace:
        ready = tuple(bot if isinstance(bot, str) else workspace.prepare(bot) for bot in seated)
        settings = MatchSettings(ready, game, options, seed, clock, limits, bool(replays or watch))
        page = WatchPage(settings) if watch else None
        tally = MatchTally(settings, keeps_rows=rows or as_json)
        try:
            with _bots_print_to_stderr():
                _play(tally, numbers, 1 if debug else jobs, replays, page, keep or _CHOOSERS["all"])
        except KeyboardInterrupt:
            click.echo(f"Stopped after {tally.games:,} of {len(numbers):,} games.", err=True)
            _present(tally, as_json)
            raise
    _present(tally, as_json)
    if page:
        _open(page, replays)


def _fill_seats(bots: tuple[Path | str, ...], game: str, options: Map) -> tuple[Path | str, ...]:
    trial = Referee(game, options, 0)
    for warning in trial.rules.warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    if trial.is_over:
        raise click.ClickException("this board's game is already over")
    if len(bots) > (seats := trial.traits.seats):
        raise click.UsageError(f"{game} has {seats} seat{'s' * (seats > 1)}, not {len(bots)}")
    for bot in bots:
        if isinstance(bot, str):
            house_bot(bot, game)
    stand_in = "greedy" if "greedy" in house_bots_for(game) else "random"
    return bots + (stand_in,) * (seats - len(bots))


def _play(
    tally: MatchTally,
    numbers: Sequence[int],
    jobs: int | None,
    replays: Path | None,
    page: WatchPage | None,
    keep: _Chooser,
) -> None:
    is_debugging = tally.match.limits.attended
    # A bar would draw over a debugger's prompt.
    bar = contextlib.nullcontext(None) if is_debugging else progress_bar(len(numbers), "games")
    with playing(tally.match, numbers, jobs) as games, bar as advance:
        for game in games:
            _explain_new_faults(tally, game)
            tally.add(game)
            if replays and keep(game):
                _save(replays, game, len(str(numbers[-1])))
            if page and keep(game):
                page.add(game)
            if advance:
                advance(1)
            elif any(game.played.faults):
                return


def _explain_new_faults(tally: MatchTally, game: NumberedGame) -> None:
    """A bot's first fault of each kind is shown in full. The rest are counted."""
    for bot, seat in zip(tally.bots, game.seats, strict=True):
        fault = game.played.faults[seat]
        if fault is None or fault.kind in bot.faults:
            continue
        if fault.kind == "import" and not tally.games:
            raise click.ClickException(fault.explain(bot.name))
        where = (
            f"Game {game.number}, seat {seat}, its move {game.played.moves[seat]}, "
            f"board seed {game.played.seed}.\n"
            f"To debug it, add: --seed {tally.match.seed} --only {game.number} --debug"
        )
        # Through sys.stderr as it is now, so that the text appears above the progress bar.
        print(fault.explain(bot.name, where), end="\n\n", file=sys.stderr)


def _save(folder: Path, game: NumberedGame, digits: int) -> None:
    path = folder / f"game-{game.number:0{digits}}.jsonl"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(game.played.replay or b"")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None


def _open(page: WatchPage, folder: Path | None) -> None:
    if not page.games:
        click.echo("There is nothing to watch: --keep chose no game.", err=True)
        return
    # It has to outlast this command, and only its owner may enter the folder.
    path = (folder or Path(tempfile.mkdtemp(prefix="highwater-match-"))).absolute() / "games.html"
    try:
        path.write_text(page.html(), encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"To watch the games, open {path.as_uri()}", err=True)
    with _bots_print_to_stderr():  # and so does a browser
        webbrowser.open(path.as_uri())


@contextlib.contextmanager
def _bots_print_to_stderr() -> Iterator[None]:
    """By descriptor too, for what a bot's C library or child process prints."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def _present(tally: MatchTally, as_json: bool) -> None:
    if tally.games and as_json:
        click.echo(json.dumps(tally.to_json()))
    elif tally.games:
        if tally.rows:
            print_rows(tally)
        print_summary(tally)
