"""`highwater tournament`: a whole field of players, paired and ranked."""

import contextlib
import json
import secrets
import sys
from pathlib import Path

import click

from highwater.cli import hosted_tournament
from highwater.cli.common import classes
from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.classes import say
from highwater.cli.common.failures import arguments_not_at_fault
from highwater.cli.common.sandboxing import choose_sandbox, sandbox_option
from highwater.runner.sandbox import Sandbox
from highwater.tools.parallel import MAX_WORKERS, progress_bar
from highwater.tools.tournament.folder import Folder, field_of
from highwater.tools.tournament.records import TournamentSetup
from highwater.tools.tournament.report import describe
from highwater.tools.tournament.results import FAULTS, REPORT, STANDINGS, as_json, write_results
from highwater.tools.tournament.resuming import begun_with_python_files, resume_or_begin
from highwater.tools.tournament.run import Run
from highwater.tools.tournament.state_file import FILE_NAME, open_state_file
from highwater.tools.tournament.summary import print_standings
from highwater_games import running
from highwater_games.registry import find_game, game_names
from highwater_games.tournaments import FORMATS, Format, Lineup, Tournament
from highwater_protocol.errors import Refusal
from highwater_protocol.game_names import DEFAULT_GAME, full_name
from highwater_protocol.schema import json_schema
from highwater_protocol.values import Map, printable

_MOST_FOR_ROUND_ROBIN = 16


@click.group(commands=hosted_tournament.COMMANDS)
def tournament() -> None:
    """Run a round robin, Swiss or knockout tournament."""


@tournament.command(context_settings={"show_default": True})
@classes.folder_argument
@click.option("--game", default=DEFAULT_GAME, metavar="GAME", help="Any game of turns, for 2 to 8.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS),
    help=f"Unless given: round-robin for up to {_MOST_FOR_ROUND_ROBIN} bots, swiss for more.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    metavar="N",
    help="Rounds of a Swiss; enough to find a winner unless given.",
)
@classes.limit_options
@seed_option
@set_option
@click.option("--board", type=EXISTING_FILE, help="Play every match on this board file.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go; FOLDER/results, or beside a zip, unless given.",
)
@sandbox_option
@click.option("--restart", is_flag=True, help="Start afresh. Earlier results are kept.")
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Matches at once; one for each core unless given.",
)
@click.option("--json", "wants_json", is_flag=True, help="Print JSON instead of the table.")
def run(
    folder: Path,
    game: str,
    kind: Format | None,
    rounds: int | None,
    move_s: float,
    bank_s: float,
    load_s: int,
    memory_mib: int,
    seed: int | str | None,
    assigned: Assignments,
    board: Path | None,
    out: Path | None,
    wants_sandbox: bool,
    restart: bool,
    jobs: int | None,
    wants_json: bool,
) -> None:
    """Play a folder of bots against each other, offline.

    Each .py or .js file, program, folder and zip in FOLDER is a bot, unless its name starts
    with _. FOLDER may also be an export from Canvas, Moodle or GitHub Classroom, zipped or not.
    A bot that fails loses its games and stops nothing else. After Ctrl-C, the same command
    carries on.

    Without --sandbox, a bot can do whatever you can. Use it for code that you do not trust.
    """
    if rounds and kind not in (None, "swiss"):
        raise click.UsageError(f"--rounds is for a Swiss: a {kind} has as many as it needs")
    clock = classes.read_clock(move_s, bank_s)
    game = full_name(game, game_names())
    options = assigned.typed_by(json_schema(find_game(game).options_type))
    options |= {"board": read_text_file(board)} if board else {}
    lineup = _try_out(game, options)
    out = out or classes.default_out(folder, "results")
    with arguments_not_at_fault(), contextlib.ExitStack() as stack:
        entries = stack.enter_context(classes.reading_class(folder, out))
        if not (out / FILE_NAME).exists():  # a mistake is named before anything is written
            _format(field_of(folder, entries), kind, rounds, lineup)
        sandbox = choose_sandbox(wants_sandbox, folder, out, *(e.path for e in entries if e.path))
        if sandbox:
            classes.say_hidden_by_sandbox(folder, entries)
        stack.enter_context(classes.writing_to(out))
        state_file = stack.enter_context(open_state_file(out))
        begun = None if restart else begun_with_python_files(state_file, folder, entries)
        found = begun or field_of(folder, entries)
        classes.say_passed_over(found.passed_over)
        kind, rounds = _format(found, kind, rounds, lineup)
        if seed is None:
            earlier = None if restart else state_file.setup()
            seed = earlier.seed if earlier else secrets.randbelow(10**9)
        setup = TournamentSetup(
            game=game,
            lineup=lineup,
            format=kind,
            rounds=rounds,
            seed=printable(str(seed)),
            options=options,
            move_s=clock.move_s,
            bank_s=clock.bank_s,
            load_s=load_s,
            memory_mib=memory_mib,
            files=found.digests,
            names=sorted(found.bots),
            python_files_only=begun is not None,
        )
        if kept_in := resume_or_begin(state_file, setup, restart=restart):
            say(f"The earlier results are now in {kept_in}.")
        playing = Run(setup, found, state_file)
        _play(playing, jobs, sandbox)
        write_results(playing, out)
    _present(playing, out, wants_json)


def _format(
    found: Folder, kind: Format | None, rounds: int | None, lineup: Lineup
) -> tuple[Format, int]:
    is_small = len(found.bots) <= _MOST_FOR_ROUND_ROBIN
    kind = kind or ("round-robin" if is_small and not rounds else "swiss")
    try:
        return kind, Tournament(kind, found.bots, 0, rounds=rounds, lineup=lineup).rounds
    except Refusal as refusal:
        raise click.UsageError(refusal.message) from None


def _try_out(game: str, options: Map) -> Lineup:
    kind = find_game(game)
    trial = running.start(kind, kind.options_for_bots() | options, 0)
    lineup = Lineup.of(trial, whole_sides=True)
    if trial.result is not None:
        raise click.ClickException("this board's game is already over")
    for warning in trial.warnings:
        say(f"Warning: {warning}")
    return lineup


def _play(playing: Run, jobs: int | None, sandbox: Sandbox | None) -> None:
    total, done = playing.tournament.total_matches, len(playing.records)
    say(f"{describe(playing)}, --seed {playing.setup.seed}")
    if playing.tournament.finished:
        say("This tournament has been played already. Add --restart to play it again.")
    elif done:
        say(f"Resuming after {done:,} of {total:,} matches.")
    told, announced = set(playing.forfeits), 0
    try:
        with (
            progress_bar(total, "matches") as advance,
            contextlib.closing(playing.play(jobs, sandbox)) as ended,
        ):
            advance(done)
            for record in ended:
                if record.pairing.round != announced and not sys.stderr.isatty():
                    announced = record.pairing.round
                    say(f"Round {announced} of {playing.setup.rounds}")
                for name in sorted(playing.forfeits.keys() - told):
                    told.add(name)
                    say(f"Forfeit: {name} {playing.main_fault(name)}")
                advance(1)
    except KeyboardInterrupt:
        say(f"Stopped after {len(playing.records):,} of {total:,} matches.")
        say("To carry on, run the same command again, without any --restart.")
        raise


def _present(playing: Run, out: Path, wants_json: bool) -> None:
    if wants_json:
        click.echo(json.dumps(as_json(playing)))
    else:
        say("")
        print_standings(playing)
        say("")
    say(f"Report with replays: {out / REPORT}")
    say(f"For a spreadsheet:   {out / STANDINGS}")
    if playing.forfeits:
        say(f"For the authors of bots that forfeited: {out / FAULTS}")
