"""One HTML file with the standings, the faults and every game, which needs no network."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterable
from html import escape
from string import Template

from highwater.tools.tournament.modules import import_map, source
from highwater.tools.tournament.replays import packed_replays
from highwater.tools.tournament.run import Run
from highwater_games.tournaments import TITLES, BracketSlot, Standing, rules_of
from highwater_protocol.values import printable

_SHOWN_FAULTS = 3
_PAGE = "tools/tournament/page"
_SCRIPT = f"{_PAGE}/report.js"
_STYLES = (
    "browser/styles/tokens.css",
    *(f"{_PAGE}/{name}.css" for name in ("style", "standings", "player")),
)


def describe(run: Run) -> str:
    rounds, bots = run.setup.rounds, len(run.tournament.draw)
    return f"{TITLES[run.setup.format]}: {bots:,} bots, {rounds:,} round{'s' * (rounds > 1)}"


def points_text(points: float) -> str:
    whole, half = divmod(points, 1)
    return f"{whole:,.0f}" if not half else f"{whole:,.0f}½" if whole else "½"


def report(run: Run) -> str:
    setup, standings = run.setup, run.tournament.standings()
    settings = [
        f"seed {setup.seed}",
        f"{setup.move_s:g} s a move and {setup.bank_s:g} s in the bank",
        *(
            f"{name}={json.dumps(set_to)}"
            for name, set_to in setup.options.items()
            if name != "board"
        ),
    ]
    fields = {
        "style": "".join(map(source, _STYLES)),
        "imports": json.dumps({"imports": import_map(_SCRIPT)}),
        "script": _SCRIPT,
        "title": describe(run),
        "settings": escape(printable(" · ".join([f"{2 * len(run.records):,} games", *settings]))),
        "format": setup.format,
        "podium": "".join(_podium_place(run, row) for row in standings[:3] if row.points),
        "standings": "\n".join(map(_standings_row, standings)),
        "bracket": _section("Bracket", _bracket(run.tournament.bracket())),
        "faults": _section("Forfeits", "\n".join(_faults(run, row) for row in standings).strip()),
        "rules": _each("li", rules_of(setup.format)),
        "games": base64.b64encode(gzip.compress(packed_replays(run).encode(), 6, mtime=0)).decode(),
    }
    # A nonce, unlike a hash, also covers what the script imports. No text in the page can hold
    # this one, because it is a digest of them all.
    nonce = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    return Template(source(f"{_PAGE}/report.html")).substitute(fields, nonce=nonce)


def _each(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts)


def _section(heading: str, body: str) -> str:
    return body and f'<section class="card"><h2>{heading}</h2>{body}</section>'


def _bot_button(name: str) -> str:
    return f'<button type="button" class="bot" dir="auto">{escape(name)}</button>'


def _podium_place(run: Run, row: Standing) -> str:
    feat = f"{points_text(row.points)} point{'s' * (row.points > 1)}"
    if run.setup.format == "knockout":
        feat = f"Reached round {row.out_in_round}" if row.out_in_round else "Winner"
    return f'<li class="card"><b>{row.rank}</b>{_bot_button(row.name)}<span>{feat}</span></li>'


def _standings_row(row: Standing) -> str:
    figures = (
        *(points_text(row.points), row.wins, row.draws, row.losses, row.forfeits or ""),
        *(f"{row.strength:g}", f"{row.margin:+,}" if row.margin else 0),
    )
    name = f'<th scope="row">{_bot_button(row.name)}</th>'
    return f"<tr><td>{row.rank}</td>{name}{_each('td', figures)}</tr>"


def _bracket(rounds: list[list[BracketSlot]]) -> str:
    columns = "".join(f"<ol>{''.join(map(_bracket_slot, slots))}</ol>" for slots in rounds)
    return columns and f'<div class="bracket">{columns}</div>'


def _bracket_slot(slot: BracketSlot) -> str:
    places = (
        f'<p class="{"through" if name and name == slot.winner else "out"}">'
        f"{_bot_button(name) if name else '<i>bye</i>'}</p>"
        for name in (slot.first, slot.second)
    )
    return f"<li>{''.join(places)}</li>"


def _faults(run: Run, row: Standing) -> str:
    return "".join(
        f"<details><summary><b><bdi>{escape(row.name)}</bdi></b> "
        f"{escape(printable(lost.fault.message))} "
        f"<small>{count} game{'s' * (count > 1)}</small></summary>"
        f'<pre tabindex="0">{escape(lost.fault.explain(row.name, lost.where))}</pre></details>'
        for lost, count in run.distinct_forfeits(row.name)[:_SHOWN_FAULTS]
    )
