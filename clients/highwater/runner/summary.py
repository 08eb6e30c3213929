"""A match's result, for people."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highwater.runner.match import Tally
from highwater.tools import statistics
from highwater_protocol.values import printable

_HEADINGS = ("won", "drew", "lost", "share", "95% interval", "mean score", "ms a move")


def print_summary(tally: Tally) -> None:
    match, console = tally.match, Console(highlight=False, markup=False, emoji=False)
    table = Table("bot", box=None, pad_edge=False, header_style="dim")
    # Nobody wins or loses with a pet, and a share of 0% would say otherwise.
    is_decided = any(outcome for record in tally.records for outcome in record.outcomes)
    shown = slice(0 if is_decided else _HEADINGS.index("mean score"), None)
    for heading in _HEADINGS[shown]:
        table.add_column(heading, justify="right", no_wrap=True)
    for record in tally.records:
        share = record.share()
        figures = (
            *(f"{record.outcomes[outcome]:,}" for outcome in ("win", "draw", "loss")),
            f"{share.value:.1%}",
            f"{share.low:.1%} to {share.high:.1%}",
            f"{statistics.mean(record.scores).value:,.0f}",
            f"{record.ms_per_move:.2f}",
        )
        table.add_row(Text(printable(record.name), "bold", overflow="fold"), *figures[shown])
    games = "1 game" if tally.games == 1 else f"{tally.games:,} games"
    console.print(printable(f"{games} of {match.game}, --seed {match.seed}"), end="\n\n")
    console.print(table)
    console.print()
    for line in _remarks(tally):
        console.print(printable(line), soft_wrap=True)


def _remarks(tally: Tally) -> list[str]:
    lines = [f"Endings: {_counts(tally.endings.most_common())}."]
    for record in tally.records:
        if record.faults:
            lines.append(f"{record.name} forfeited: {_counts(record.faults.most_common())}.")
    if len(tally.records) == 2:
        best = max(tally.records, key=lambda record: record.share().value)
        is_clear = best.share().low > 0.5
        lines.append(f"{best.name} is stronger." if is_clear else "Too close to call.")
    return lines


def _counts(counts: list[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts)
