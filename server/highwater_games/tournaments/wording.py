"""The rules of each format, in sentences for pages and reports."""

from typing import Literal, TypeAlias, get_args

Format: TypeAlias = Literal["round-robin", "swiss", "knockout"]

FORMATS: tuple[Format, ...] = get_args(Format)

TITLES: dict[Format, str] = {"round-robin": "Round robin", "swiss": "Swiss", "knockout": "Knockout"}

_GAMES = (
    "A match is two games on the same board, one from each seat.",
    "A game is worth 1 point for a win and ½ for a draw.",
    "A forfeit loses the game. If both sides forfeit, both lose.",
)

_LAST_RESORTS = (
    "the margin (own game scores less the opponents', in games that nobody forfeited), "
    "then the order of the draw."
)

_RULES: dict[Format, tuple[str, ...]] = {
    "round-robin": (
        "Everyone meets everyone else once.",
        *_GAMES,
        "With an odd number of entrants, each sits out one round, for no points.",
        "Equal points are split by fewer forfeits, then the strength (each opponent's total, "
        f"times the points taken from that opponent), then {_LAST_RESORTS}",
    ),
    "swiss": (
        "The first round is drawn by lot. After that, entrants meet others with similar points.",
        "Nobody meets the same opponent twice, unless there are more rounds than half the field.",
        *_GAMES,
        "With an odd number of entrants, one from the foot of the table has a bye. It is worth "
        "2 points, except to an entrant who has forfeited every game.",
        "Equal points are split by fewer forfeits, then the strength (the sum of the opponents' "
        f"totals), then {_LAST_RESORTS}",
    ),
    "knockout": (
        "The bracket is drawn by lot, and the winner of each match goes through.",
        *_GAMES,
        "If the bracket is not full, the first names drawn have a bye in the first round.",
        f"A level match is decided by fewer forfeits, then {_LAST_RESORTS}",
        "If both sides forfeit both games, both are out, and their next opponent has a bye.",
        "Entrants who go out in the same round are placed by points, then as in a level match.",
    ),
}


def rules_of(kind: Format) -> tuple[str, ...]:
    return _RULES[kind]
