"""Ratings with uncertainty: openskill's Plackett-Luce model, on a scale like that of chess."""

from collections.abc import Collection, Sequence

import attrs

_FIRST_MEAN = 1500.0
_FIRST_DEVIATION = 250.0


@attrs.frozen
class Rating:
    mean: float = _FIRST_MEAN
    deviation: float = _FIRST_DEVIATION

    @property
    def uncertainty(self) -> float:
        return 2 * self.deviation

    @property
    def proven(self) -> float:
        """What the player is very likely worth at least. One lucky game does not top a table."""
        return self.mean - self.uncertainty


def rate(
    ratings: Sequence[Rating],
    ranks: Sequence[int],
    teams: Sequence[int] | None = None,
    left: Collection[int] = (),
) -> list[Rating]:
    """Each seat's rating after a game. Call it off the loop.

    A team has its best seat's rank. Whoever left a team is rated as if the team had come last.
    """
    own = teams or range(len(ratings))
    sides = [[seat for seat, team in enumerate(own) if team == each] for each in sorted(set(own))]
    places = [min(ranks[seat] for seat in side) for side in sides]
    after = _rate_sides(ratings, sides, places)
    for at, side in enumerate(sides):
        if (leavers := [seat for seat in side if seat in left]) and leavers != side:
            beaten = _rate_sides(ratings, sides, [*places[:at], len(ranks) + 1, *places[at + 1 :]])
            after |= {seat: beaten[seat] for seat in leavers}
    return [after[seat] for seat in range(len(ratings))]


def _rate_sides(
    ratings: Sequence[Rating], sides: list[list[int]], places: list[int]
) -> dict[int, Rating]:
    from openskill.models import PlackettLuce  # slow to import, and most servers never need it

    # The library's own proportions.
    model = PlackettLuce(
        mu=_FIRST_MEAN,
        sigma=_FIRST_DEVIATION,
        beta=_FIRST_DEVIATION / 2,
        tau=_FIRST_DEVIATION / 100,
    )
    teams = [[model.rating(ratings[s].mean, ratings[s].deviation) for s in side] for side in sides]
    rated = model.rate(teams, ranks=[float(place) for place in places])
    return {
        seat: Rating(each.mu, each.sigma)
        for side, team in zip(sides, rated, strict=True)
        for seat, each in zip(side, team, strict=True)
    }
