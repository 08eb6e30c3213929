"""Who sits at one table of a game, and whether the game can be competed in at all."""

from typing import Self

import attrs

from highwater_games.engine.teams import rotations
from highwater_games.game import Traits
from highwater_games.running import AnyGame, has_seat_states
from highwater_protocol.errors import bad_request

MOST_SEATS = 8


@attrs.frozen
class Lineup:
    """All that pairing and scoring need to know of a game."""

    size: int = 2
    """The entrants at a table."""
    teams: tuple[int, ...] | None = None
    """By seat, if entrants have partners."""
    secrets: bool = False
    """Whoever has seen one game would know the next one's secrets, so no two share a seed."""

    @classmethod
    def of(cls, game: AnyGame, *, whole_sides: bool = False) -> Self:
        """An entrant has one seat, or with `whole_sides` all the seats of a team."""
        traits = game.traits(game.options)
        if reason := why_not_competitive(traits):
            raise bad_request(f"{game.name} cannot be played competitively: {reason}")
        sides = len(seats_by_side(traits))
        if whole_sides or sides == traits.seats:
            return cls(sides, None, has_seat_states(game))
        return cls(traits.seats, traits.teams, has_seat_states(game))

    @property
    def shifts(self) -> list[int]:
        """For each game of a match, how far the entrants have moved round the table."""
        return rotations(self.size, self.teams)

    def opponents(self, seat: int) -> list[int]:
        sides = self.teams or range(self.size)
        return [other for other in range(self.size) if sides[other] != sides[seat]]


HEAD_TO_HEAD = Lineup()


def seats_by_side(traits: Traits) -> list[list[int]]:
    """A side is a team, or a seat that plays for itself."""
    sides = traits.teams or range(traits.seats)
    return [[s for s, own in enumerate(sides) if own == side] for side in dict.fromkeys(sides)]


def why_not_competitive(traits: Traits) -> str | None:
    if traits.timing != "turns":
        return "it is not played in turns"
    if len(seats_by_side(traits)) < 2:
        return "it has no opponents"
    if traits.seats > MOST_SEATS:
        return f"it has more than {MOST_SEATS} seats"
    if traits.owned or traits.spare_seats:
        return "its rooms have an owner or guests"
    return None
