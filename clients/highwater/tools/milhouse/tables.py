"""A study's figures as tables for a terminal."""

import math

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from highwater.tools.milhouse.days import MEASURES, Tally
from highwater.tools.milhouse.study import Study
from highwater.tools.statistics import Estimate

_BARS = 24
_RAMP, _ASCII_RAMP = " ▁▂▃▄▅▆▇█", " .:-=+*%#"


def print_tables(study: Study) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    ramp = _ASCII_RAMP if console.options.ascii_only else _RAMP
    if study.swept:
        tables = [_swept_endings(study), _swept_means(study, ramp)]
    else:
        tables = [_endings(study.tallies[0], ramp), _means(study.tallies[0], ramp)]
    console.print(study.title(), style="bold", soft_wrap=True)
    for table in tables:
        # A narrow window may fold the lines, but no figure is ever cut short.
        table.width = console.measure(table, options=console.options.update_width(999)).maximum
        console.print("", table, crop=False)
    if study.swept:
        console.print("\n± is half the width of the 95% confidence interval.", style="dim")


def _table(first: str, *figures: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _endings(tally: Tally, ramp: str) -> Table:
    table = _table("Ending", "Days", "Share", "95% interval")
    table.add_column(style="cyan")
    for reason in tally.reasons():
        share = tally.share(reason)
        table.add_row(
            reason,
            f"{tally.endings[reason]:,}",
            f"{share.value:.1%}",
            f"{share.low:.1%} to {share.high:.1%}",
            ramp[-1] * round(share.value * _BARS),
        )
    return table


def _means(tally: Tally, ramp: str) -> Table:
    table = _table("At the end", "Mean", "95% interval", "Least")
    table.add_column("Histogram", style="cyan")
    table.add_column("Most", justify="right")
    for measure in MEASURES:
        mean, values = tally.mean(measure), tally.values[measure]
        table.add_row(
            measure,
            f"{mean.value:,.1f}",
            f"{mean.low:,.1f} to {mean.high:,.1f}" if mean.interval() else "unknown",
            f"{min(values):,}",
            _sparkline(tally.histogram(measure, _BARS).counts, ramp),
            f"{max(values):,}",
        )
    return table


def _swept_endings(study: Study) -> Table:
    table = _table(study.swept or "", *(f"{reason} %" for reason in study.reasons()))
    for tally in study.begun():
        shares = (_with_margin(tally.share(reason), 100) for reason in study.reasons())
        table.add_row(study.label(tally), *shares)
    return table


def _swept_means(study: Study, ramp: str) -> Table:
    table = _table(study.swept or "", *MEASURES)
    for tally in study.begun():
        table.add_row(study.label(tally), *(_with_margin(tally.mean(m)) for m in MEASURES))
    if len(study.begun()) > 2:
        every = math.ceil(len(study.begun()) / (_BARS // 2))
        means = ([tally.mean(m).value for tally in study.begun()[::every]] for m in MEASURES)
        table.add_section()
        table.add_row("trend", *(_sparkline(each, ramp) for each in means), style="cyan")
    return table


def _with_margin(estimate: Estimate, scale: int = 1) -> Text:
    margin = f"±{estimate.margin * scale:,.1f}" if estimate.interval() else ""
    return Text.assemble(f"{estimate.value * scale:,.1f} ", (margin.rjust(5), "dim"))


def _sparkline(heights: list[int] | list[float], ramp: str) -> str:
    """Rounded up, so that a rare value still shows."""
    top = max(heights) or 1
    return "".join(ramp[math.ceil(height / top * (len(ramp) - 1))] for height in heights)
