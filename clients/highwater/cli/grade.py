"""`highwater grade`: every student's bot on the same games."""

import contextlib
import json
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from highwater.cli.common import classes
from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.bot_argument import BOT
from highwater.cli.common.classes import say
from highwater.cli.common.failures import arguments_not_at_fault
from highwater.cli.common.sandboxing import choose_sandbox, sandbox_option
from highwater.runner.referee import Referee
from highwater.runner.sandbox import Sandbox
from highwater.tools.grade.records import Board, GradingSetup
from highwater.tools.grade.results import FEEDBACK, GRADES, REPORT, write_results
from highwater.tools.grade.run import Grading
from highwater.tools.grade.state_file import open_state_file
from highwater.tools.grade.summary import describe, print_grades
from highwater.tools.parallel import MAX_WORKERS, progress_bar
from highwater_games.botkit.house import house_bot, house_bots_for
from highwater_games.registry import find_game, game_names
from highwater_games.tournaments.lineup import seats_by_side
from highwater_protocol.errors import Refusal
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.schema import json_schema
from highwater_protocol.values import Map, printable

_MAX_GAMES = 1000


@click.command(context_settings={"show_default": True})
@classes.folder_argument
@click.option("--game", default=DEFAULT_GAME, metavar="GAME", help="Any game with a seat.")
@click.option(
    "--against",
    type=BOT,
    multiple=True,
    help="An opponent; give it again for more. Unless given: greedy, if the game needs one.",
)
@click.option(
    "--games",
    type=click.IntRange(1, _MAX_GAMES),
    default=20,
    metavar="N",
    help="For each opponent on each board.",
)
@seed_option
@set_option
@click.option(
    "--board",
    "board_files",
    type=EXISTING_FILE,
    multiple=True,
    help="A board file or a save; give it again for more.",
)
@classes.limit_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go; FOLDER/grades, or beside a zip, unless given.",
)
@sandbox_option
@click.option("--restart", is_flag=True, help="Play again the games that have been played.")
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Games at once; one for each core unless given.",
)
@click.option("--rows", is_flag=True, help="Print a row for each game too.")
@click.option("--json", "wants_json", is_flag=True, help="Print JSON instead of the table.")
def grade(
    folder: Path,
    game: str,
    against: tuple[Path | str, ...],
    games: int,
    seed: int | str | None,
    assigned: Assignments,
    board_files: tuple[Path, ...],
    move_s: float,
    bank_s: float,
    load_s: int,
    memory_mib: int,
    out: Path | None,
    wants_sandbox: bool,
    restart: bool,
    jobs: int | None,
    rows: bool,
    wants_json: bool,
) -> None:
    """Play every student's bot on the same seeds and boards, and write marks and feedback.

    FOLDER holds bots, or is an export from Canvas, Moodle or GitHub Classroom, zipped or not.
    The same command carries on after Ctrl-C, and later plays only new and changed submissions.

    Without --sandbox, a bot can do whatever you can. Use it for code that you do not trust.
    """
    clock = classes.read_clock(move_s, bank_s)
    game = full_name(game, game_names())
    options = assigned.typed_by(json_schema(find_game(game).options_type))
    boards = _read_boards(board_files)
    sides = [_sides(game, options, board) for board in boards] or [_sides(game, options, None)]
    opponents = _opponents(game, against, sides)
    out = out or classes.default_out(folder, "grades")
    with arguments_not_at_fault(), classes.reading_class(folder, out) as entries:
        classes.say_passed_over(entry for entry in entries if not entry.path)
        if not any(entry.is_student for entry in entries):
            raise click.ClickException(printable(f"{folder} has no submissions"))
        bots = [bot for bot in (*opponents, *(e.path for e in entries)) if isinstance(bot, Path)]
        sandbox = choose_sandbox(wants_sandbox, folder, out, *board_files, *bots)
        if sandbox:
            classes.say_hidden_by_sandbox(folder, entries)
        with classes.writing_to(out), open_state_file(out) as state_file:
            if seed is None:
                seed = state_file.last_seed() or secrets.randbelow(10**9)
            state_file.keep_seed(str(seed))
            limits = (clock.move_s, clock.bank_s, load_s, memory_mib)
            setup = GradingSetup(game, options, str(seed), games, *limits)
            grading = Grading(setup, entries, opponents, boards, state_file)
            if restart:
                grading.restart()
            _play(grading, jobs, sandbox)
            results = write_results(grading, out)
    _present(results, out, rows=rows, wants_json=wants_json)


def _read_boards(files: Sequence[Path]) -> list[Board]:
    names = [file.name for file in dict.fromkeys(files)]
    return [
        Board(
            printable(str(file) if names.count(file.name) > 1 else file.name), read_text_file(file)
        )
        for file in dict.fromkeys(files)
    ]


def _sides(game: str, options: Map, board: Board | None) -> int:
    where = f"{board.name}: " if board else ""
    try:
        trial = Referee(game, options | ({"board": board.text} if board else {}), 0)
    except Refusal as refusal:
        raise Refusal(refusal.code, where + refusal.message) from None
    for warning in trial.rules.warnings:
        say(f"Warning: {where}{warning}")
    if trial.is_over:
        raise click.ClickException(f"{where}this board's game is already over")
    return len(seats_by_side(trial.traits))


def _opponents(game: str, against: Sequence[Path | str], sides: list[int]) -> Sequence[Path | str]:
    if against and min(sides) == 1:
        raise click.UsageError(f"{game} is played alone: leave out --against")
    for bot in against:
        if isinstance(bot, str):
            house_bot(bot, game)
    if against or max(sides) == 1:
        return against
    return ["greedy" if "greedy" in house_bots_for(game) else "random"]


def _play(grading: Grading, jobs: int | None, sandbox: Sandbox | None) -> None:
    total = grading.total_games
    done = total - grading.games_left
    say(describe(grading))
    if done:
        say(f"Resuming after {done:,} of {total:,} games." if done < total else "Nothing is new.")
    told = set()
    try:
        with (
            progress_bar(total, "games") as advance,
            contextlib.closing(grading.play(jobs, sandbox)) as ends,
        ):
            advance(done)
            for name, games in ends:
                advance(len(games))
                before, done = done, done + len(games)
                if not sys.stderr.isatty() and done * 10 // total > before * 10 // total:
                    say(f"{done:,} of {total:,} games")
                if name not in told and (faults := [game.fault for game in games if game.fault]):
                    told.add(name)
                    say(f"Fault: {name} {faults[0].message}")
    except KeyboardInterrupt:
        say(f"Stopped after {done:,} of {total:,} games.")
        say("To carry on, run the same command again, without any --restart.")
        raise


def _present(results: Map, out: Path, *, rows: bool, wants_json: bool) -> None:
    if wants_json:
        click.echo(json.dumps(results))
    else:
        say("")
        print_grades(results["bots"], each_game=rows)
        say("")
    if gifts := [g for bot in results["bots"] for g in bot["games"] if g["opponent_fault"]]:
        first = f"{gifts[0]['opponent']} {gifts[0]['opponent_fault']}"
        say(f"Warning: an opponent forfeited {len(gifts):,} of the games. In the first, {first}")
    say(f"Report:            {out / REPORT}")
    say(f"For a spreadsheet: {out / GRADES}")
    say(f"For each student:  {out / FEEDBACK}")
