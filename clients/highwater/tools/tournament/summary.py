"""The standings, for a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highwater.tools.tournament.report import points_text
from highwater.tools.tournament.run import Run

_SHOWN = 40
_HEADINGS = ("points", "won", "drew", "lost", "forfeited")


def print_standings(run: Run) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    is_knockout = run.setup.format == "knockout"
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(justify="right")
    table.add_column("bot", overflow="fold")
    for heading in (*_HEADINGS, "out in round" if is_knockout else "strength", "margin"):
        table.add_column(heading, justify="right", no_wrap=True)
    standings = run.standings()
    for row in standings[:_SHOWN]:
        table.add_row(
            str(row.rank),
            Text(row.name, "bold" if row.rank <= 3 else ""),
            f"{row.points:g}" if console.options.ascii_only else points_text(row.points),
            *map(str, (row.wins, row.draws, row.losses)),
            Text(str(row.forfeits or ""), "red"),
            str(row.out_in_round or "") if is_knockout else f"{row.strength:g}",
            f"{row.margin:+,}" if row.margin else "0",
        )
    console.print(table)
    if len(standings) > _SHOWN:
        console.print(f"The other {len(standings) - _SHOWN:,} are in the report.", style="dim")
