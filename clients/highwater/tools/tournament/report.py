"""One HTML file with the standings, the faults and every game, which needs no network."""

import json
from html import escape
from string import Template

from highwater.tools.embedding import script_json, source
from highwater.tools.packed_replays import zipped
from highwater.tools.pages import each, fault_details, player_html, replay_page, section
from highwater.tools.tournament.records import MatchRecord
from highwater.tools.tournament.run import Run
from highwater_games.registry import find_game
from highwater_games.tournaments import TITLES, BracketSlot, Standing
from highwater_games.tournaments.wording import TIE_BREAKS
from highwater_protocol.values import Map

_SHOWN_FAULTS = 3
_PAGE = "tools/tournament/page"
_SCRIPT = f"{_PAGE}/report.js"


def describe(run: Run) -> str:
    rounds, bots = run.setup.rounds, len(run.tournament.draw)
    return f"{TITLES[run.setup.format]}: {bots:,} bots, {rounds:,} round{'s' * (rounds > 1)}"


def points_text(points: float) -> str:
    whole, half = divmod(points, 1)
    return f"{whole:,.0f}" if not half else f"{whole:,.0f}½" if whole else "½"


def report(run: Run) -> str:
    setup, standings = run.setup, run.standings()
    settings = [
        f"seed {setup.seed}",
        f"{setup.move_s:g} s a move and {setup.bank_s:g} s in the bank",
        *(
            f"{name}={json.dumps(set_to)}"
            for name, set_to in setup.options.items()
            if name != "board"
        ),
    ]
    about = " · ".join([find_game(setup.game).title, f"{run.games:,} games", *settings])
    passed_over = each("p", (f"{entry.name}: {entry.problem}" for entry in run.passed_over))
    body = Template(source(f"{_PAGE}/report.html")).substitute(
        format=setup.format,
        podium="".join(_podium_place(run, row) for row in standings[:3] if row.points),
        standings="\n".join(map(_standings_row, standings)),
        bracket=section("Bracket", _bracket(run.tournament.bracket())),
        faults=section("Forfeits", "\n".join(_faults(run, row) for row in standings).strip()),
        passed_over=section("Passed over", passed_over),
        rules=each("li", run.rules()),
        player=player_html('<h2 id="chosen"></h2><ol id="matches"></ol>'),
        games=zipped({"sides": run.sides, "matches": [*map(_match, run.records), *_byes(run)]}),
        replays=script_json([record.replays for record in run.records]),
    )
    styles = [f"{_PAGE}/standings.css"]
    return replay_page(
        setup.game, _SCRIPT, "Highwater tournament", describe(run), about, body, styles
    )


def _match(record: MatchRecord) -> Map:
    games = [
        {
            "ranks": game.result().places,
            "scores": game.scores,
            "ending": game.ending,
            "moves": sum(game.moves),
            "faults": [fault is not None for fault in game.faults],
        }
        for game in record.games
    ]
    return {"round": record.pairing.round, "names": record.pairing.names, "games": games}


def _byes(run: Run) -> list[Map]:
    return [
        {"round": pairing.round, "names": pairing.names, "games": []}
        for pairings in run.tournament.schedule
        for pairing in pairings
        if pairing.second is None
    ]


def _bot_button(name: str) -> str:
    return f'<button type="button" class="bot" dir="auto">{escape(name)}</button>'


def _podium_place(run: Run, row: Standing) -> str:
    feat = f"{points_text(row.points)} point{'s' * (row.points > 1)}"
    if run.setup.format == "knockout":
        feat = f"Reached round {row.out_in_round}" if row.out_in_round else "Winner"
    if row.rank == 1 and (tie_break := run.tournament.tie_break()):
        feat += f", by {TIE_BREAKS[tie_break]}"
    return f'<li class="card"><b>{row.rank}</b>{_bot_button(row.name)}<span>{feat}</span></li>'


def _standings_row(row: Standing) -> str:
    figures = (
        *(points_text(row.points), row.wins, row.draws, row.losses, row.forfeits or ""),
        *(f"{row.strength:g}", f"{row.margin:+,}" if row.margin else 0),
    )
    name = f'<th scope="row">{_bot_button(row.name)}</th>'
    return f"<tr><td>{row.rank}</td>{name}{each('td', figures)}</tr>"


def _bracket(rounds: list[list[BracketSlot]]) -> str:
    columns = "".join(f"<ol>{''.join(map(_bracket_slot, slots))}</ol>" for slots in rounds)
    return columns and f'<div class="bracket">{columns}</div>'


def _bracket_slot(slot: BracketSlot) -> str:
    places = (
        f'<p class="{"through" if name in slot.through else "out"}">'
        f"{_bot_button(name) if name else '<i>bye</i>'}</p>"
        for name in (slot.names if len(slot.names) > 1 else (*slot.names, None))
    )
    return f"<li>{''.join(places)}</li>"


def _faults(run: Run, row: Standing) -> str:
    return "".join(
        fault_details(row.name, lost.fault, lost.where, count)
        for lost, count in run.distinct_forfeits(row.name)[:_SHOWN_FAULTS]
    )
