"""The files that a finished tournament leaves, and its JSON."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from highwater.files import file_stems, write_whole
from highwater.tools.spreadsheets import spreadsheet
from highwater.tools.tournament.report import report
from highwater.tools.tournament.run import Run
from highwater_protocol.values import Map

OUTPUTS = ("report.html", "standings.csv", "games.csv", "passed-over.csv", "faults")
REPORT, STANDINGS, GAMES, PASSED_OVER, FAULTS = OUTPUTS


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
        "passed_over": _passed_over(run),
    }


def write_results(run: Run, folder: Path) -> None:
    write_whole(folder / REPORT, report(run).encode())
    unplayed = [{"name": e.name, "fault": e.problem} for e in run.passed_over if e.is_student]
    write_whole(folder / STANDINGS, spreadsheet([*_standings(run), *unplayed]))
    write_whole(folder / GAMES, spreadsheet(list(_games(run))))
    if run.passed_over:
        write_whole(folder / PASSED_OVER, spreadsheet(_passed_over(run)))
    else:
        (folder / PASSED_OVER).unlink(missing_ok=True)
    for name, stem in file_stems(sorted(run.forfeits)).items():
        forfeits = run.forfeits[name]
        (folder / FAULTS).mkdir(exist_ok=True)
        text = f"\n\n{'-' * 72}\n\n".join(each.fault.explain(name, each.where) for each in forfeits)
        (folder / FAULTS / f"{stem}.txt").write_text(f"{text}\n", encoding="utf-8")


def _standings(run: Run) -> list[Map]:
    return [attrs.asdict(row) | {"fault": run.main_fault(row.name)} for row in run.standings()]


def _passed_over(run: Run) -> list[Map]:
    return [{"name": entry.name, "problem": entry.problem} for entry in run.passed_over]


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
