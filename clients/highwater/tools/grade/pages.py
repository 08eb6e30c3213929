"""A page for each student, which shows nothing of the others, and one for the teacher."""

import json
import shlex
from collections import Counter
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from highwater.tools.grade.records import Graded, GradedGame
from highwater.tools.grade.run import Grading
from highwater.tools.grade.summary import HEADINGS, describe, figures
from highwater.tools.pages import ListedGame, each, fault_details, games_page, plain_page, section
from highwater_protocol.values import Map

_SHOWN_FAULTS = 5


def feedback_page(grading: Grading, graded: Graded) -> str:
    entry, games = graded.entry, graded.games
    about = f"{describe(grading)} · {entry.handed_in}{' · late' * entry.is_late}"
    if not games:
        why = each("p", [f"Nothing could be run: {entry.problem}."])
        return plain_page("Highwater feedback", entry.name, about, section("Not played", why))
    tiles = zip(HEADINGS, figures(graded.row()), strict=True)
    summary = "".join(f"<div><dt>{name}</dt><dd>{text or 0}</dd></div>" for name, text in tiles)
    return games_page(
        grading.setup.game,
        "Highwater feedback",
        entry.name,
        about,
        f'<dl class="card figures">{summary}</dl>{section("Faults", _faults(graded))}',
        [_listed(grading, n, game) for n, game in enumerate(games, 1)],
    )


def class_report(grading: Grading, bots: Sequence[Map], others: Sequence[Map]) -> str:
    rows = "".join(
        f'<tr><th scope="row"><a href="{quote(bot["feedback"])}"><bdi>{escape(bot["name"])}</bdi>'
        f"</a>{' <small>late</small>' * bot['late']}{_problem(bot)}</th>"
        f"{each('td', figures(bot))}</tr>"
        for bot in bots
    )
    head = each("th", ("student", *HEADINGS))
    table = f'<table class="grades"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
    passed_over = each("p", (f"{other['name']}: {other['problem']}" for other in others))
    body = section("Students", f'<div class="scrolls">{table}</div>')
    title = f"{len(bots):,} student{'s' * (len(bots) > 1)}"
    body += section("Passed over", passed_over)
    return plain_page("Highwater grades", title, describe(grading), body)


def _problem(bot: Map) -> str:
    return f'<div class="problem">{each("p", [bot["problem"]])}</div>' if bot["problem"] else ""


def _faults(graded: Graded) -> str:
    failed = [(game.fault, n) for n, game in enumerate(graded.games, 1) if game.fault]
    first = {fault.message: (fault, n) for fault, n in reversed(failed)}
    counts = Counter(fault.message for fault, _ in failed).most_common(_SHOWN_FAULTS)
    return "".join(
        fault_details(graded.entry.name, first[text][0], f"In game {first[text][1]}.", count)
        for text, count in counts
    )


def _listed(grading: Grading, number: int, game: GradedGame) -> ListedGame:
    cells = {
        "Against": game.opponent,
        "Board": game.board,
        "Score": f"{game.score:,}",
        "Moves": f"{game.moves:,}",
        "Time": f"{game.time_s:.2f} s",
    }
    outcome = "fault" if game.fault else game.outcome
    return ListedGame(number, outcome, cells, game.replay, _command(grading, game))


def _command(grading: Grading, game: GradedGame) -> str:
    """What plays this game again, unless the bot had a whole team."""
    if len(game.seats) > 1:
        return ""
    setup = grading.setup
    words = ["highwater", "match", "YOUR_BOT", *filter(None, [game.opponent]), "--game", setup.game]
    for name, value in setup.options.items():
        words += ["--set", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    words += ["--board", game.board] if game.board else []
    return shlex.join([*words, "--seed", setup.seed, "--only", str(game.number), "--debug"])
