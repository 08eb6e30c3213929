"""The files that a finished grading leaves, and its JSON."""

from pathlib import Path

from highwater.files import file_stems, write_whole
from highwater.tools.grade.pages import class_report, feedback_page
from highwater.tools.grade.run import Grading
from highwater.tools.spreadsheets import spreadsheet
from highwater_protocol.values import Map

REPORT, GRADES, GAMES, FEEDBACK = "report.html", "grades.csv", "games.csv", "feedback"


def write_results(grading: Grading, folder: Path) -> Map:
    """Returns the JSON."""
    students = [entry.name for entry in grading.entries if entry.is_student]
    pages = {name: f"{FEEDBACK}/{stem}.html" for name, stem in file_stems(students).items()}
    (folder / FEEDBACK).mkdir(exist_ok=True)
    bots: list[Map] = []
    others: list[Map] = []
    for graded in grading.graded():
        entry = graded.entry
        if entry.is_student:
            write_whole(folder / pages[entry.name], feedback_page(grading, graded).encode())
            games = [game.row() for game in graded.games]
            bots.append(graded.row() | {"feedback": pages[entry.name], "games": games})
        else:
            others.append({"name": entry.name, "problem": entry.problem})
    write_whole(folder / GRADES, spreadsheet([*map(_flat, bots), *others]))
    every_game = [{"name": bot["name"], **game} for bot in bots for game in bot["games"]]
    write_whole(folder / GAMES, spreadsheet(every_game))
    write_whole(folder / REPORT, class_report(grading, bots, others).encode())
    return {
        "version": 1,
        "game": grading.setup.game,
        "seed": grading.setup.seed,
        "opponents": list(grading.opponents),
        "boards": [board.name for board in grading.boards],
        "bots": bots,
        "passed_over": others,
    }


def _flat(bot: Map) -> Map:
    row: Map = {}
    for column, value in bot.items():
        if column.endswith("interval"):
            figure = "share" if column.startswith("share") else "score"
            row[f"{figure}_low"], row[f"{figure}_high"] = value or (None, None)
        elif column != "games":
            row[column] = value
    return row
