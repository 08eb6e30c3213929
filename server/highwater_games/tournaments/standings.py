"""The table, and its tie-breaks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import attrs

from highwater_games.tournaments.lineup import Lineup
from highwater_games.tournaments.matches import Match, Side
from highwater_games.tournaments.wording import Format

_SWISS_BYE_POINTS = 2


class Exit(NamedTuple):
    """Where an entrant went out of a knockout."""

    round: int
    place: int
    """At its table."""


@attrs.frozen
class Standing:
    """Wins, draws, losses and forfeits count games. A forfeit is also a loss."""

    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    byes: int
    strength: float
    """Buchholz in a Swiss, Sonneborn-Berger in a round robin, and 0 in a knockout."""
    margin: int
    out_in_round: int | None
    """Only in a knockout."""


def rank(
    kind: Format,
    lineup: Lineup,
    draw: Sequence[str],
    matches: Iterable[Match],
    byes: Mapping[str, int],
    exits: Mapping[str, Exit],
) -> list[Standing]:
    sides: dict[str, list[Side]] = {name: [] for name in draw}
    for match in matches:
        for side in match.sides:
            sides[side.name].append(side)
    points = {
        name: float(sum(side.points for side in own) + byes[name] * _bye_points(kind, lineup, own))
        for name, own in sides.items()
    }
    rows = [
        Standing(
            rank=0,
            name=name,
            points=points[name],
            wins=sum(side.wins for side in own),
            draws=sum(side.draws for side in own),
            losses=sum(side.losses for side in own),
            forfeits=sum(side.forfeits for side in own),
            byes=byes[name],
            strength=_strength(kind, own, points),
            margin=sum(side.margin for side in own),
            out_in_round=exits[name].round if name in exits else None,
        )
        for name, own in sides.items()
    ]
    # The sort is stable, so equals stay in the order of the draw.
    rows.sort(key=lambda row: _merit(row, exits.get(row.name)), reverse=True)
    return [attrs.evolve(row, rank=place) for place, row in enumerate(rows, 1)]


def _bye_points(kind: Format, lineup: Lineup, sides: Sequence[Side]) -> float:
    if kind == "knockout":
        return 0
    if lineup.size > 2:
        # Nearly half the field may sit out, and not all equally often, so a bye must be neutral.
        if not sides:
            return len(lineup.shifts) * len(lineup.opponents(0)) / 2
        return round(2 * sum(side.points for side in sides) / len(sides)) / 2
    # Byes fall to the foot of the table. They must not lift an absentee over those who played.
    absent = sides and all(side.was_absent for side in sides)
    return _SWISS_BYE_POINTS if kind == "swiss" and not absent else 0


def _strength(kind: Format, sides: Sequence[Side], points: Mapping[str, float]) -> float:
    if kind == "knockout":
        return 0.0
    taken = [each for side in sides for each in side.taken.items()]
    return float(sum(points[name] * (1 if kind == "swiss" else won) for name, won in taken))


def _merit(row: Standing, out: Exit | None) -> tuple[float, ...]:
    reached = (out.round, -out.place) if out else (float("inf"), 0)
    return *reached, row.points, -row.forfeits, row.strength, row.margin
