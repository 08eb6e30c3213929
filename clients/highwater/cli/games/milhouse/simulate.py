"""`highwater simulate`: Milhouse's days, with no server."""

import importlib.util
import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

import click

from highwater.cli.common.arguments import (
    EXISTING_FILE,
    Assignments,
    read_text_file,
    seed_option,
    set_option,
)
from highwater.cli.common.failures import arguments_not_at_fault
from highwater.files import write_whole
from highwater.tools.milhouse.days import Tally
from highwater.tools.milhouse.list_files import read_list
from highwater.tools.milhouse.study import Study, Sweep
from highwater.tools.milhouse.tables import print_tables
from highwater.tools.milhouse.transcript import transcript
from highwater.tools.parallel import MAX_WORKERS
from highwater_games.milhouse.options import MAX_NAME_LENGTH, MAX_TAUNT_LENGTH, Options
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import fields_of, read, spec_of
from highwater_protocol.values import Map

_MAX_RUNS = 1_000_000_000
_SWEEP_RUNS = 1000
_PLOT_TYPES = (".png", ".svg", ".pdf")
_STANDARD_OUTPUT = Path("-")
_NEW_FILE = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)


def _read_sweep(_: click.Context, __: click.Parameter, text: str | None) -> Sweep | None:
    try:
        return None if text is None else Sweep.parse(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _check_plot(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """The picture is drawn last, so whatever would prevent it is found out first."""
    if path is None:
        return None
    if path.suffix.lower() not in _PLOT_TYPES:
        raise click.BadParameter(f"the name must end in one of {', '.join(_PLOT_TYPES)}")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if importlib.util.find_spec("matplotlib") is None:
        raise click.ClickException("--plot needs matplotlib, which the `plot` extra installs")
    return path


class _Simulate(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for field in fields_of(Options):
            default = "[...]" if isinstance(field.default, tuple) else json.dumps(field.default)
            if field.name != "driven":
                rows.append((f"{field.name}={default}", spec_of(field).doc))
        with formatter.section("What --set and --sweep can change, with the defaults"):
            formatter.write_dl(rows)


@click.command(cls=_Simulate)
@seed_option
@set_option
@click.option("--bullies", type=EXISTING_FILE, help="The gang's names, one a line.")
@click.option("--messages", type=EXISTING_FILE, help="The bullies' taunts, one a line.")
@click.option("--runs", type=click.IntRange(1, _MAX_RUNS), metavar="N", help="Sum up N days.")
@click.option(
    "--sweep",
    callback=_read_sweep,
    metavar="OPTION=A..B",
    help=f"Repeat the runs ({_SWEEP_RUNS} unless given) for each value. Also A..B:STEP and A,B,C.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the tables.")
@click.option("--csv", type=_NEW_FILE, help="Write a row for each day; - for standard output.")
@click.option("--plot", type=_NEW_FILE, callback=_check_plot, help="Draw a .png, .svg or .pdf.")
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Processes to use; one for each core unless given. The result is the same.",
)
def simulate(
    seed: int | str | None,
    assigned: Assignments,
    bullies: Path | None,
    messages: Path | None,
    runs: int | None,
    sweep: Sweep | None,
    as_json: bool,
    csv: Path | None,
    plot: Path | None,
    jobs: int | None,
) -> None:
    """Print a day in the life of Milhouse, or statistics over many days."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    options = assigned.typed_by(json_schema(Options)) | _lists(bullies, messages)
    if runs is None and sweep is None:
        if as_json or csv or plot:
            raise click.UsageError("--json, --csv and --plot sum up many days: add --runs N")
        chosen = _read_options(options)
        for warning in chosen.warnings():
            click.echo(warning, err=True)
        for paragraph in transcript(chosen, seed):
            click.echo(f"{paragraph}\n")
        return
    if as_json and csv == _STANDARD_OUTPUT:
        raise click.UsageError("--json and --csv cannot both go to standard output")
    settings = [options | {sweep.option: value} for value in sweep.values] if sweep else [options]
    tallies = [Tally(_read_options(setting)) for setting in settings]
    study = Study(seed, runs or _SWEEP_RUNS, tallies, sweep.option if sweep else None)
    try:
        with _writing(csv), _open_csv(csv) as csv_file:
            study.run(jobs, csv_file)
    except KeyboardInterrupt:
        done = sum(tally.runs for tally in tallies)
        click.echo(f"Stopped after {done:,} of {study.runs * len(tallies):,} days.", err=True)
        if done:
            _present(study, as_json, csv, plot)
        raise
    _present(study, as_json, csv, plot)


@arguments_not_at_fault()
def _lists(bullies: Path | None, messages: Path | None) -> Map:
    files = {"bully_names": (bullies, MAX_NAME_LENGTH), "taunts": (messages, MAX_TAUNT_LENGTH)}
    return {
        option: read_list(read_text_file(path), str(path), max_length)
        for option, (path, max_length) in files.items()
        if path
    }


def _read_options(options: Map) -> Options:
    chosen = read(Options, options)
    if chosen.driven:
        raise click.UsageError("driven needs a player: highwater play milhouse --set driven=true")
    return chosen


def _present(study: Study, as_json: bool, csv: Path | None, plot: Path | None) -> None:
    if as_json:
        click.echo(json.dumps(study.to_json(), indent=2))
    elif csv != _STANDARD_OUTPUT:
        print_tables(study)
    if plot:
        from highwater.tools.milhouse.plot import draw  # matplotlib is optional, and slow to import

        with _writing(plot):
            write_whole(plot, draw(study, plot.suffix.lower().removeprefix(".")))


def _open_csv(path: Path | None) -> TextIO | nullcontext[TextIO | None]:
    if path is None or path == _STANDARD_OUTPUT:
        return nullcontext(sys.stdout if path else None)
    return path.open("w", encoding="utf-8", newline="")


@contextmanager
def _writing(path: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if path is None or isinstance(error, BrokenPipeError):
            raise
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
