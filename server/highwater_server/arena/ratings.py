"""Ratings with uncertainty: openskill's Plackett-Luce model, on a scale like that of chess."""

import attrs

from highwater_protocol.arena import Outcome

_FIRST_MEAN = 1500.0
_FIRST_DEVIATION = 250.0
_RANKS: dict[Outcome, list[float]] = {"win": [0, 1], "draw": [0, 0], "loss": [1, 0]}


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


def rate(first: Rating, second: Rating, outcome: Outcome) -> list[Rating]:
    """Both ratings after a game, given the first player's outcome. Call it off the loop."""
    from openskill.models import PlackettLuce  # slow to import, and most servers never need it

    # The library's own proportions.
    model = PlackettLuce(
        mu=_FIRST_MEAN,
        sigma=_FIRST_DEVIATION,
        beta=_FIRST_DEVIATION / 2,
        tau=_FIRST_DEVIATION / 100,
    )
    teams = [[model.rating(each.mean, each.deviation)] for each in (first, second)]
    return [Rating(each.mu, each.sigma) for (each,) in model.rate(teams, ranks=_RANKS[outcome])]
