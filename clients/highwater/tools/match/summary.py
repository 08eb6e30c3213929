"""A match's result, for people."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highwater.tools import statistics
from highwater.tools.match.run import MatchTally
from highwater_protocol.values import printable

_HEADINGS = ("won", "drew", "lost", "share", "95% interval", "mean score", "ms a move")


def print_summary(tally: MatchTally) -> None:
    match, console = tally.match, Console(highlight=False, markup=False, emoji=False)
    table = Table("bot", box=None, pad_edge=False, header_style="dim")
    # Some games have no winner or loser, and a share of 0% would say otherwise.
    is_decided = any(outcome for bot in tally.bots for outcome in bot.outcomes)
    shown = slice(0 if is_decided else _HEADINGS.index("mean score"), None)
    for heading in _HEADINGS[shown]:
        table.add_column(heading, justify="right", no_wrap=True)
    for bot in tally.bots:
        share = bot.share()
        figures = (
            *(f"{bot.outcomes[outcome]:,}" for outcome in ("win", "draw", "loss")),
            f"{share.value:.1%}",
            f"{share.low:.1%} to {share.high:.1%}",
            f"{statistics.mean(bot.scores).value:,.0f}",
            f"{bot.ms_per_move:.2f}",
        )
        table.add_row(Text(printable(bot.name), "bold", overflow="fold"), *figures[shown])
    games = "1 game" if tally.games == 1 else f"{tally.games:,} games"
    console.print(printable(f"{games} of {match.game}, --seed {match.seed}"), end="\n\n")
    console.print(table)
    console.print()
    for line in _remarks(tally):
        console.print(printable(line), soft_wrap=True)


def print_rows(tally: MatchTally) -> None:
    """A line for each game. The bots' columns are in the order of the summary."""
    table = Table("game", "seed", box=None, pad_edge=False, header_style="dim")
    for heading in (*tally.match.names, "ending"):
        table.add_column(Text(printable(heading)), overflow="fold")
    for row in tally.rows:
        sides = zip(row["seats"], row["scores"], row["outcomes"], row["faults"], strict=True)
        cells = [
            f"seat {seat}: {score:,} {outcome or ''}{f' ({fault})' if fault else ''}"
            for seat, score, outcome, fault in sides
        ]
        texts = (row["number"], row["seed"], *cells, row["ending"])
        table.add_row(*(Text(printable(str(text))) for text in texts))
    Console(highlight=False).print(table, "")


def _remarks(tally: MatchTally) -> list[str]:
    lines = [f"Endings: {_counts(tally.endings.most_common())}."]
    for bot in tally.bots:
        if bot.faults:
            lines.append(f"{bot.name} forfeited: {_counts(bot.faults.most_common())}.")
    idle = [bot for bot in tally.bots if not bot.legal_moves]
    lines += [f"{bot.name} never made a legal move." for bot in idle]
    if len(tally.bots) == 2 and len(idle) < 2:
        best = max(tally.bots, key=lambda bot: (bot.legal_moves > 0, bot.share().value))
        is_clear = best.share().low > 0.5 or any(bot.faults for bot in idle)
        lines.append(f"{best.name} is stronger." if is_clear else "Too close to call.")
    return lines


def _counts(counts: list[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts)
