"""A grading's figures as people read them, in a terminal and in the pages."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from highwater.tools.grade.run import Grading
from highwater_games.registry import find_game
from highwater_protocol.values import Map, printable

HEADINGS = ("score", "95% interval", "won", "drew", "lost", "moves", "ms a move", "faults")


def describe(grading: Grading) -> str:
    setup, boards = grading.setup, len(grading.boards)
    parts = [f"{find_game(setup.game).title}: {setup.games:,} game{'s' * (setup.games > 1)}"]
    if names := list(grading.opponents):
        parts.append(f"against {'each of ' * (len(names) > 1)}{', '.join(names)}")
    if boards:
        parts.append(
            f"on each of {boards} boards" if boards > 1 else f"on {grading.boards[0].name}"
        )
    return f"{' '.join(parts)}, --seed {setup.seed}"


def figures(bot: Map) -> list[str]:
    """Under `HEADINGS`."""
    if not bot["played"]:
        return ["-", *[""] * (len(HEADINGS) - 1)]
    return [
        f"{bot['mean_score']:,.1f}",
        "{:,.0f} to {:,.0f}".format(*bot["interval"]) if bot["interval"] else "",
        *(f"{bot[count]:,}" for count in ("wins", "draws", "losses", "moves")),
        "" if bot["ms_per_move"] is None else f"{bot['ms_per_move']:.1f}",
        str(bot["faults"] or ""),
    ]


def print_grades(bots: Sequence[Map], *, each_game: bool) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if each_game:
        columns = ("seed", "board", "opponent", "seat", "score", "outcome", "moves", "time_s")
        games = [{"name": bot["name"], **game} for bot in bots for game in bot["games"]]
        shown = [c for c in ("name", *columns, "fault") if any(g[c] is not None for g in games)]
        rows = Table(*shown, box=None, pad_edge=False, header_style="dim")
        for game in games:
            rows.add_row(*(_text("" if game[c] is None else game[c]) for c in shown))
        console.print(rows, "")
    table = Table(box=None, pad_edge=False, header_style="dim", collapse_padding=True)
    table.add_column("student", overflow="fold")
    for heading in HEADINGS:
        table.add_column(heading, justify="right", no_wrap=True)
    for bot in bots:
        *plain, faults = figures(bot)
        table.add_row(_text(bot["name"] + " (late)" * bot["late"]), *plain, Text(faults, "red"))
    console.print(table)
    if problems := [bot for bot in bots if bot["problem"]]:
        console.print()
    for bot in problems:
        joint = " " if bot["played"] else " was not played: "
        console.print(printable(f"{bot['name']}{joint}{bot['problem']}"), soft_wrap=True)


def _text(value: object) -> Text:
    return Text(printable(str(value)), overflow="fold")
