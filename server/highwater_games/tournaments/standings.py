"""The table, and its tie-breaks."""

from collections.abc import Iterable, Mapping, Sequence

import attrs

from highwater_games.tournaments.matches import Match, Side
from highwater_games.tournaments.wording import Format

_SWISS_BYE_POINTS = 2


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
    draw: Sequence[str],
    matches: Iterable[Match],
    byes: Sequence[str],
    out_in_round: Mapping[str, int],
) -> list[Standing]:
    sides: dict[str, list[Side]] = {name: [] for name in draw}
    for match in matches:
        for side in match.sides:
            sides[side.name].append(side)
    points = {name: _points(kind, sides[name], byes.count(name)) for name in draw}
    rows = [
        Standing(
            rank=0,
            name=name,
            points=points[name],
            wins=sum(side.wins for side in own),
            draws=sum(side.draws for side in own),
            losses=sum(2 - side.wins - side.draws for side in own),
            forfeits=sum(side.forfeits for side in own),
            byes=byes.count(name),
            strength=_strength(kind, own, points),
            margin=sum(side.margin for side in own),
            out_in_round=out_in_round.get(name),
        )
        for name, own in sides.items()
    ]
    rows.sort(key=_merit, reverse=True)  # stable, so that equals stay in the order of the draw
    return [attrs.evolve(row, rank=place) for place, row in enumerate(rows, 1)]


def _points(kind: Format, sides: Sequence[Side], byes: int) -> float:
    # Byes fall to the foot of the table. They must not lift an absentee over those who played.
    absent = sides and all(side.forfeits == 2 for side in sides)
    for_byes = byes * _SWISS_BYE_POINTS if kind == "swiss" and not absent else 0
    return float(for_byes + sum(side.points for side in sides))


def _strength(kind: Format, sides: Sequence[Side], points: Mapping[str, float]) -> float:
    if kind == "knockout":
        return 0.0
    return float(
        sum(points[side.opponent] * (1 if kind == "swiss" else side.points) for side in sides)
    )


def _merit(row: Standing) -> tuple[float, ...]:
    return row.out_in_round or float("inf"), row.points, -row.forfeits, row.strength, row.margin
