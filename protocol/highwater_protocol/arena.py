"""The bodies and replies of the arena's routes: accounts, the ladder and tournaments."""

from typing import Literal, TypeAlias

import attrs

from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import USUAL_CLOCK, ClockSetting, Status
from highwater_protocol.shapes import spec, when_set
from highwater_protocol.state_shapes import Options
from highwater_protocol.values import MAX_INTEGER

LADDER = "ladder"
"""The `event` of a ladder game. That of a tournament's game is the tournament's id."""

Format: TypeAlias = Literal["round-robin", "swiss", "knockout"]
Stage: TypeAlias = Literal["waiting", "playing", "out", "finished"]
Outcome: TypeAlias = Literal["win", "loss", "draw"]
TieBreak: TypeAlias = Literal["forfeits", "strength", "margin", "draw"]


@attrs.frozen
class NewAccount:
    name: str = spec("Unique on this server, whatever its letter case")
    bot: bool = spec("Labels the account as a bot's", default=False)
    code: str | None = spec("The class code, if the server has one", default=None, length=(1, 128))


@attrs.frozen
class Player:
    """An account, with its figures on one game's ladder."""

    id: str = spec("Never changes")
    name: str = spec("The account's name")
    bot: bool = spec("The account is a bot's")
    rating: int = spec("The estimate of its strength, from 1500 at the start")
    uncertainty: int = spec("Two standard deviations of that estimate")
    wins: int = spec("Rated games won")
    draws: int = spec("Rated games drawn")
    losses: int = spec("Rated games lost")


@attrs.frozen
class Credentials:
    player: Player = spec("The account")
    key: str = spec("Stands for the account, its seats and its rooms. It is shown only now")


@attrs.frozen
class HeldSeat:
    room: str = spec("The room's code")
    game: str = spec("The game's name")
    status: Status = spec("As in the room's state")
    seat: int = spec("The seat's number")
    last_id: int = spec("The id of its last applied action")
    event: str | None = spec("`ladder` or a tournament's id, if the server arranged the game")


@attrs.frozen
class HeldSeats:
    seats: list[HeldSeat] = spec("In rooms that are not finished, the newest first")


@attrs.frozen
class NextGame:
    room: str | None = spec("Connect to it with the account's key. Null if there is none yet")
    over: bool = spec("No more games will come, so stop asking", default=False)


@attrs.frozen
class GameQuery:
    game: str = spec("Whose ladder is meant", default=DEFAULT_GAME)


@attrs.frozen
class LadderQuery(GameQuery):
    offset: int = spec("Players to skip", default=0, between=(0, MAX_INTEGER))
    limit: int = spec("Players in a page", default=200, between=(1, 500))


@attrs.frozen
class Leaderboard:
    players: list[Player] = spec("Best first, by rating less uncertainty")
    total: int = spec("Accounts that have played a rated game")
    waiting: int = spec("Accounts that are waiting for an opponent now")
    game: str = spec("The game's name", default=DEFAULT_GAME)
    seats: int = spec("How many must be waiting for a game to begin", default=2)
    clock: ClockSetting = spec("For every rated game", default=ClockSetting())
    games: list[str] = spec("Every game that has a ladder here", default=attrs.Factory(list))


@attrs.frozen
class TableMate:
    id: str = spec("The account's id")
    name: str = spec("The account's name")
    rank: int = spec("Its place in the game, from 1")
    partner: bool = spec("It was on this player's team")


@attrs.frozen
class RatedGame:
    number: int = spec("Counts this player's games on this ladder, from 1")
    room: str = spec("Its replay is kept for as long as it is listed")
    opponent: str = spec("The opponent's id. Of several, that of the best placed")
    opponent_name: str = spec("The opponent's name")
    outcome: Outcome = spec("For this player")
    reason: str = spec("As in the room's result")
    scores: list[int] = spec("This player's, then the opponent's, or those of `others`")
    rating: int = spec("After the game")
    uncertainty: int = spec("After the game")
    rank: int | None = when_set("With more than two seats: this player's place, from 1")
    others: tuple[TableMate, ...] = when_set("With more than two seats: the rest, best first", ())


@attrs.frozen
class ProfileQuery(GameQuery):
    before: int | None = spec("Only games with a lower number", default=None, between=(1, 10**9))
    limit: int = spec("Games in a page", default=100, between=(1, 200))


@attrs.frozen
class Profile:
    player: Player = spec("The account")
    games: list[RatedGame] = spec("The latest first")
    ladders: list[str] = spec("The games in which it has a rating", default=attrs.Factory(list))


@attrs.frozen
class NewTournament:
    name: str = spec("The name to show")
    format: Format = spec("How players are paired", default="swiss")
    rounds: int | None = spec(
        "For a Swiss tournament; enough to find a winner unless given",
        default=None,
        between=(1, 30),
    )
    options: Options = spec("The game's options", default=attrs.Factory(dict))
    clock: ClockSetting = spec(
        "For every game. Left out, the game's usual one, if it has one", default=USUAL_CLOCK
    )
    show_up_s: int = spec(
        "Seconds to make one's first move in a game, or forfeit it", default=120, between=(1, 86400)
    )
    game: str = when_set("What is played", DEFAULT_GAME)


@attrs.frozen
class Tournament:
    id: str = spec("The tournament's code")
    name: str = spec("The name to show")
    url: str = spec("The sign-up link, which becomes the live page")
    format: Format = spec("How players are paired")
    status: Status = spec("`waiting` while players sign up")
    organiser: str = spec("The id of the account that made it")
    entries: int = spec("Players who have signed up")
    round: int = spec("The round being played, from 1; 0 before the start")
    rounds: int = spec("How many there are; 0 before the start")
    clock: ClockSetting = spec("For every game")
    show_up_s: int = spec("Seconds to make one's first move in a game, or forfeit it")
    game: str = spec("What is played", default=DEFAULT_GAME)
    seats: int = spec("Players at a table, and so the fewest with which it can start", default=2)
    match_games: int = spec("Games in a match", default=2)
    teams: list[int] | None = when_set("The team of each of a match's `players`, if they have any")


@attrs.frozen
class Tournaments:
    tournaments: list[Tournament] = spec("The newest 50, unfinished ones first")


@attrs.frozen
class Entry:
    id: str = spec("The tournament's code")
    name: str = spec("The tournament's name")
    stage: Stage = spec("Its status, or `out` for a player who is knocked out")


@attrs.frozen
class Entries:
    tournaments: list[Entry] = spec("The newest 20 that the account has signed up for")


@attrs.frozen
class Standing:
    rank: int = spec("From 1")
    player: str = spec("The account's id")
    name: str = spec("The account's name")
    bot: bool = spec("The account is a bot's")
    points: float = spec("From finished matches and byes", default=0)
    wins: int = spec("Games won", default=0)
    draws: int = spec("Games drawn", default=0)
    losses: int = spec("Games lost, forfeits included", default=0)
    forfeits: int = spec("Games lost by not showing up, or on time", default=0)
    strength: float = spec("A tie-break, from the opponents' points", default=0)
    margin: int = spec("A tie-break: own game scores less the opponents'", default=0)
    out_in_round: int | None = when_set("In a knockout, once the player is out")


@attrs.frozen
class Match:
    """The games at one table in one round, with the seats rotated between them."""

    round: int = spec("From 1")
    table: int = spec("From 1, the top of the table or bracket")
    players: list[str | None] = spec(
        "Ids, by seat in the first game. Null is a place yet to be won, or after one id a bye"
    )
    rooms: list[str] = spec("Its games so far")
    points: list[float] = spec("By player: in each game, 1 for an opponent beaten, ½ if level")
    finished: bool = spec("Until then, the last of `rooms` is being played")
    winner: str | None = spec("Who won it or, in a knockout, alone went through")
    through: list[str] = spec("In a knockout, all who went through", default=attrs.Factory(list))
    tie_break: TieBreak | None = when_set("In a knockout, what decided it if points did not")


@attrs.frozen
class TournamentQuery:
    round: int | None = spec("Whose matches to list", default=None, between=(1, 1000))


@attrs.frozen
class TournamentView:
    tournament: Tournament = spec("What it is and how far it has come")
    standings: list[Standing] = spec("Best first; before the start, in the order of signing up")
    matches: list[Match] = spec("The present round's, the top one first; in a knockout, all")
    rules: list[str] = spec("Pairing, scoring, byes and tie-breaks, in sentences")
    winner: str | None = when_set("At the end: the first, unless out too or never having played")
    tie_break: TieBreak | None = when_set("What made the winner, if points did not")
