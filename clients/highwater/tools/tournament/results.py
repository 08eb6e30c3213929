"""The files that a finished tournament leaves, and its JSON."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs

from highwater.files import write_whole
from highwater.tools.tournament.report import report
from highwater.tools.tournament.run import Run
from highwater_protocol.values import Map, printable

REPORT, STANDINGS, GAMES, FAULTS = OUTPUTS = ("report.html", "standings.csv", "games.csv", "faults")

_MAX_NAME_BYTES = 240
# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, quoted or not.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def as_json(run: Run) -> Map:
    setup = run.setup
    return {
        "version": 1,
        "game": setup.game,
        "format": setup.format,
        "rounds": setup.rounds,
        "seed": setup.seed,
        "games": run.games,
        "rules": run.rules(),
        "standings": _standings(run),
    }


def write_results(run: Run, folder: Path) -> None:
    write_whole(folder / REPORT, report(run).encode())
    write_whole(folder / STANDINGS, _spreadsheet(_standings(run)))
    write_whole(folder / GAMES, _spreadsheet(list(_games(run))))
    for name, forfeits in run.forfeits.items():
        (folder / FAULTS).mkdir(exist_ok=True)
        text = f"\n\n{'-' * 72}\n\n".join(each.fault.explain(name, each.where) for each in forfeits)
        stem = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
        (folder / FAULTS / f"{stem}.txt").write_text(f"{text}\n", encoding="utf-8")


def _standings(run: Run) -> list[Map]:
    return [attrs.asdict(row) | {"fault": run.main_fault(row.name)} for row in run.standings()]


def _games(run: Run) -> Iterator[Map]:
    for record in run.records:
        for number, game in enumerate(record.games):
            names, result = record.pairing.seats(number), game.result()
            yield {
                "round": record.pairing.round,
                "table": record.pairing.table,
                **_columns("seat", names),
                **_columns("score", game.scores),
                **_columns("rank", result.ranks or ()),
                "winner": None if result.winner is None else names[result.winner],
                "reason": game.reason,
                "ending": game.ending,
                "moves": sum(game.moves),
                "board_seed": run.tournament.board_seed(record.pairing, number),
            }


def _columns(name: str, values: Iterable[object]) -> Map:
    return {f"{name}_{side}": value for side, value in enumerate(values)}


def _spreadsheet(rows: Sequence[Map]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([rows[0].keys(), *(_defused(row.values()) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _defused(cells: Iterable[object]) -> list[object]:
    """An apostrophe makes text of what a spreadsheet would run as a formula."""
    return [
        _FORMULA_START.sub("'", printable(cell)) if isinstance(cell, str) else cell
        for cell in cells
    ]
