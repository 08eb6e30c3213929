"""Pages that are one file each and need no network, such as a list of games with their replays."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import NamedTuple

from highwater.runner.faults import Fault
from highwater.tools.embedding import script_json, source, view_tags
from highwater_protocol.values import printable

_HERE = "tools/pages"
_STYLES = ("browser/styles/tokens.css", f"{_HERE}/style.css")
_PLAYER_STYLES = (f"{_HERE}/player.css", "browser/styles/analysis.css")
_RESULTS = {"win": "Won", "draw": "Drew", "loss": "Lost", "fault": "Forfeit", None: "Ended"}


class ListedGame(NamedTuple):
    number: int
    outcome: str | None
    """A result's outcome, or "fault"."""
    cells: Mapping[str, str | None]
    """By heading."""
    replay: str
    """From `zipped_replay`."""
    command: str = ""
    """What plays it again."""


def plain_page(brand: str, title: str, about: str, body: str) -> str:
    """`body` is HTML, and the rest is text."""
    return _page(brand, title, about, f'<div class="lists">{body}</div>', _STYLES)


def replay_page(
    game: str,
    script: str,
    brand: str,
    title: str,
    about: str,
    body: str,
    styles: Sequence[str] = (),
) -> str:
    """`body` holds `player_html()`, and the module at the path `script` drives it."""
    sheets = (*_STYLES, *styles, *_PLAYER_STYLES)
    return _page(brand, title, about, body, sheets, (game, script))


def player_html(after: str = "") -> str:
    return Template(source(f"{_HERE}/player.html")).substitute(after=after)


def games_page(
    game: str, brand: str, title: str, about: str, before: str, games: Sequence[ListedGame]
) -> str:
    """`before` is HTML to go above the list."""
    columns = [name for name in games[0].cells if any(each.cells[name] for each in games)]
    rows = "".join(
        f'<tr class="{listed.outcome or ""}"><td><button type="button" '
        f'aria-label="Watch game {listed.number}">{listed.number}</button></td>'
        f"<td><b>{_RESULTS.get(listed.outcome, 'Ended')}</b></td>"
        f"{each('td', (listed.cells[name] or '' for name in columns))}</tr>"
        for listed in games
    )
    head = f"<thead><tr>{each('th', ('Game', 'Result', *columns))}</tr></thead>"
    table = f'<div class="scrolls"><table id="list">{head}<tbody>{rows}</tbody></table></div>'
    data = script_json([{"replay": listed.replay, "command": listed.command} for listed in games])
    player = player_html(source(f"{_HERE}/games.html"))
    body = (
        f'<main class="games"><div class="lists">{before}{section("Games", table)}</div>{player}'
        f'</main><script type="application/json" id="games">{data}</script>'
    )
    return replay_page(game, f"{_HERE}/games.js", brand, title, about, body)


def each(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(printable(str(text)))}</{tag}>" for text in texts)


def section(heading: str, body: str) -> str:
    return body and f'<section class="card"><h2>{heading}</h2>{body}</section>'


def fault_details(name: str, fault: Fault, where: str, count: int) -> str:
    return (
        f"<details><summary><b><bdi>{escape(name)}</bdi></b> {escape(printable(fault.message))} "
        f"<small>{count} game{'s' * (count > 1)}</small></summary>"
        f'<pre tabindex="0">{escape(fault.explain(name, where))}</pre></details>'
    )


def _page(
    brand: str,
    title: str,
    about: str,
    body: str,
    styles: Sequence[str],
    view: tuple[str, str] | None = None,
) -> str:
    fields = {
        "style": "".join(map(source, styles)),
        "brand": escape(brand),
        "title": escape(printable(title)),
        "about": escape(printable(about)),
        "body": body,
    }
    # A nonce, unlike a hash, also covers what the script imports. No text in the page can hold
    # this one, because it is a digest of them all.
    nonce = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    page = Template(source(f"{_HERE}/page.html"))
    return page.substitute(fields, nonce=nonce, view=view_tags(*view, nonce) if view else "")
