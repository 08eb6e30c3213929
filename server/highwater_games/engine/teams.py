"""Who wins and loses together, and what leaving does to a result."""

from collections.abc import Collection, Sequence

import attrs

from highwater_games.result import Outcome, Result, outcomes_by, ranks_by, ranks_of

Teams = Sequence[int] | None
"""By seat. None means that each seat plays for itself."""


def rotations(seats: int, teams: Teams) -> list[int]:
    """The numbers of places by which all players can move round and keep their partners."""
    sides = list(teams or range(seats))
    return [
        shift
        for shift in range(seats)
        if len(set(zip(sides, sides[shift:] + sides[:shift], strict=True))) == len(set(sides))
    ]


def forfeit_outcomes(seats: int, losers: Collection[int], teams: Teams) -> list[Outcome]:
    sides = teams or range(seats)
    beaten = {sides[seat] for seat in losers}
    return ["loss" if side in beaten else "win" for side in sides]


def with_leavers(result: Result, left: Sequence[int], teams: Teams) -> Result:
    """Those who left lose, whatever the game says, and the sooner they left the lower they rank."""
    seats = range(len(result.outcomes))
    outcomes: list[Outcome] = ["loss" if s in left else result.outcomes[s] for s in seats]
    if None in outcomes:
        return attrs.evolve(result, outcomes=outcomes)
    given = ranks_of(result, teams)
    ranks = ranks_by([(1, -left.index(s)) if s in left else (0, given[s]) for s in seats])
    if any(result.outcomes[seat] != "loss" for seat in left) and len(left) < len(seats):
        outcomes = outcomes_by(ranks, teams)  # the first place passes to the best who stayed
    return attrs.evolve(result, outcomes=outcomes, ranks=ranks)
