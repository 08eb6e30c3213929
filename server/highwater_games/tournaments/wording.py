"""The rules of each format, in sentences for pages and reports."""

from typing import Literal, TypeAlias, get_args

from highwater_games.tournaments.lineup import HEAD_TO_HEAD, Lineup

Format: TypeAlias = Literal["round-robin", "swiss", "knockout"]

FORMATS: tuple[Format, ...] = get_args(Format)

TITLES: dict[Format, str] = {"round-robin": "Round robin", "swiss": "Swiss", "knockout": "Knockout"}

TIE_BREAKS = {
    "forfeits": "fewer forfeits",
    "strength": "the strength of the opponents",
    "margin": "the margin of game scores",
    "draw": "the order of the draw",
}

_LAST_RESORTS = (
    "the margin (own game scores less each opponent's, where neither forfeited), "
    "then the order of the draw."
)

_PAIRS: dict[Format, tuple[str, ...]] = {
    "round-robin": (
        "Everyone meets everyone else once.",
        "With an odd number of entrants, each sits out one round, for no points.",
    ),
    "swiss": (
        "The first round is drawn by lot. After that, entrants meet others with similar points.",
        "Nobody meets the same opponent twice, unless there are more rounds than half the field.",
        "With an odd number of entrants, one from the foot of the table has a bye. It is worth "
        "2 points, except to an entrant who has forfeited every game.",
    ),
    "knockout": (
        "The bracket is drawn by lot, and the winner of each match goes through.",
        "If the bracket is not full, the first names drawn have a bye in the first round.",
        "If both sides forfeit both games, both are out, and their next opponent has a bye.",
        "Entrants who go out in the same round are placed by points, then as in a level match.",
    ),
}

_NEUTRAL_BYE = (
    "Those who do not fill a table take turns to have a bye. It is worth the entrant's own average "
    "for a match, to the nearest half point, or half marks until the entrant has played one."
)

_GROUPS: dict[Format, tuple[str, ...]] = {
    "round-robin": ("Rounds go on until everyone has played against everyone else.", _NEUTRAL_BYE),
    "swiss": (
        "The first round is drawn by lot. After that, entrants meet others with similar points, "
        "and among those the ones that they have met least.",
        _NEUTRAL_BYE,
    ),
    "knockout": (
        "The lower half of each table goes out, or fewer if that would not leave a full table "
        "for the final.",
        "Those who are not needed to fill the tables take turns to have a bye.",
        "Entrants who go out in the same round are ordered by their places at their tables, "
        "then by points.",
    ),
}

_TIES: dict[Format, str] = {
    "round-robin": "Equal points are split by fewer forfeits, then the strength (each opponent's "
    f"total, times the points taken from that opponent), then {_LAST_RESORTS}",
    "swiss": "Equal points are split by fewer forfeits, then the strength (the sum of the "
    f"opponents' totals), then {_LAST_RESORTS}",
    "knockout": f"A level match is decided by fewer forfeits, then {_LAST_RESORTS}",
}


def rules_of(kind: Format, lineup: Lineup = HEAD_TO_HEAD) -> tuple[str, ...]:
    opening, *details = (_PAIRS if lineup.size == 2 else _GROUPS)[kind]
    return opening, *_games(lineup), *details, _TIES[kind]


def _games(lineup: Lineup) -> list[str]:
    start = "each with a fresh seed" if lineup.secrets else "on the same board"
    if lineup.size == 2:
        return [
            f"A match is two games, {start}, one from each seat.",
            "A game is worth 1 point for a win and ½ for a draw.",
            "A forfeit loses the game. If both sides forfeit, both lose.",
        ]
    games = len(lineup.shifts)
    match = f"{games} games, {start}, with the seats rotated" if games > 1 else "one game"
    partners = "Partners are drawn for each match, and each entrant is ranked alone."
    return [
        f"A table has {lineup.size} entrants. A match is {match}.",
        *[partners] * bool(lineup.teams),
        "A game is worth 1 point for each opponent placed lower, and ½ for each placed level.",
        "Whoever forfeits or leaves a game is placed last in it, with no points.",
    ]
