"""The bodies and replies of the league's routes: submitted bots, and the runners that play them."""

from typing import Any, Literal, TypeAlias

import attrs

from highwater_protocol.arena import GameQuery, Outcome, Player
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import ClockSetting
from highwater_protocol.shapes import spec, when_set
from highwater_protocol.values import Map

NOTES_BYTES = 64 * 1024
"""The most that one bot's `Notes` of one game may take, packed."""

VersionStatus: TypeAlias = Literal["waiting", "working", "broken"]

_NUMBER = (1, 10**9)


@attrs.frozen
class BotFile:
    file_name: str = spec("Its ending says what it is, such as .py, .js or .zip", length=(1, 100))
    base64: str = spec("The file's bytes")


@attrs.frozen
class NewVersion(BotFile):
    game: str = spec("What the bot plays", default=DEFAULT_GAME)


@attrs.frozen
class Trial:
    room: str = spec("The game against house bots, whose replay and notes its author can read")
    outcome: Outcome | None = spec("For the bot. Null if the game was cut short")
    scores: list[int] = spec("By seat. The bot had seat 0")
    fault: str = spec("What went wrong, or else empty")


@attrs.frozen
class Version:
    number: int = spec("From 1")
    file_name: str = spec("As it was submitted")
    size: int = spec("In bytes")
    submitted_at: int = spec("In seconds since 1970")
    status: VersionStatus = spec("`waiting` until its trial has been played", default="waiting")
    trial: Trial | None = spec("Null while it waits", default=None)
    rating: int | None = spec("After its latest rated game", default=None)
    uncertainty: int | None = spec("After its latest rated game", default=None)
    wins: int = spec("Rated games won", default=0)
    draws: int = spec("Rated games drawn", default=0)
    losses: int = spec("Rated games lost", default=0)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


@attrs.frozen
class VersionQuery(GameQuery):
    version: int | None = spec("By default the latest", default=None, between=_NUMBER)


@attrs.frozen
class Opponent:
    id: str = spec("The account's id")
    name: str = spec("The account's name")
    wins: int = spec("Games in which the bot was placed above it")
    draws: int = spec("Games in which they were level")
    losses: int = spec("Games in which the bot was placed below it")


@attrs.frozen
class BotView:
    player: Player = spec("The author's account, with its rating on this ladder")
    active: int | None = spec("The version that plays: the latest that works, unless withdrawn")
    settled: bool = spec("Its rating is certain enough, so it plays only when others need it to")
    versions: list[Version] = spec("Those that are kept, the latest first")
    opponents: list[Opponent] = spec("The active version's results, the worst first")
    live_games: list[str] = spec("Its latest challenges, and other games played in a room")
    runners: int = spec("How many are connected that have this game")


@attrs.frozen
class Member:
    player: Player = spec("The account, with its rating on this ladder")
    version: int | None = spec("Null for a house bot")
    settled: bool = spec("Its rating is certain enough")


@attrs.frozen
class LeagueView:
    game: str = spec("The game's name")
    bots: list[Member] = spec("Best first, by rating less uncertainty; 500 at most")
    runners: int = spec("How many are connected that have this game. With none, nothing is played")
    waiting: int = spec("Versions that wait for their trial")
    clock: ClockSetting = spec("For trials, and for games between the league's bots")
    submission_bytes: int = spec("The largest file that may be submitted")


@attrs.frozen
class NewChallenge:
    name: str = spec("The challenger's name")
    game: str = spec("Which of the account's bots is meant", default=DEFAULT_GAME)


@attrs.frozen
class Challenge:
    room: str = spec("The room's code")
    seat: int = spec("The challenger's")
    token: str = spec("The seat's token")


@attrs.frozen
class Notes:
    """What one bot had to say about one game."""

    thoughts: list[Map] = spec(
        "As in a replay, each with the `seq` of the state that it is about. Some may be left out",
        default=attrs.Factory(list),
    )
    fault: str = spec("Why the bot forfeited, or else empty", default="")
    log: str = spec("With a fault: the traceback, the position and its last output", default="")


@attrs.frozen
class Deadline:
    at: int | None = spec("In seconds since 1970, or null for none", between=(0, 2**35))


@attrs.frozen
class Entry:
    player: str = spec("The account's id")
    name: str = spec("The account's name")
    version: int | None = spec("The one that plays. Null while it has none that works")


@attrs.frozen
class Entries:
    deadline: int | None = spec("In seconds since 1970. Later versions do not play")
    frozen: bool = spec("The deadline has passed, or the tournament has started")
    entries: list[Entry] = spec("The entrants for whom a submitted bot plays")
    runners: int = spec("How many are connected that have the tournament's game")


@attrs.frozen
class JobRequest:
    runner: str = spec("Chosen at random by the runner when it starts", length=(8, 64))
    games: list[str] = spec("The games that it has installed", length=(0, 1000))
    holding: list[str] = spec("Its unfinished jobs, whose leases this renews", length=(0, 100))


@attrs.frozen
class JobBot:
    player: str = spec("The account's id")
    name: str = spec("The account's name")
    version: int | None = spec("Of a submitted bot", default=None)
    digest: str | None = spec("Differs between files that differ", default=None)
    house_bot: str | None = spec("A house bot's name", default=None)


@attrs.frozen
class Job:
    id: str = spec("For its report")
    kind: Literal["trial", "game", "seat"] = spec("A whole game, or one seat in a room")
    game: str = spec("The game's name")
    bots: list[JobBot] = spec("By seat, or the one bot for a seat")
    seed: str = spec("The game's; for a seat, one for the bot's random numbers")
    clock: ClockSetting | None = spec("For a whole game", default=None)
    room: str | None = spec("For a seat", default=None)
    token: str | None = spec("The seat's", default=None)


@attrs.frozen
class NextJob:
    job: Job | None = spec("Null if there is nothing more for this runner yet")


@attrs.frozen
class Step:
    """An action, or else seats that forfeit together."""

    seats: list[int] = spec("The one that acts, or those that forfeit", length=(1, 8))
    action: Any = when_set("What it played")
    forfeit: Literal["timeout", "forfeit"] | None = when_set("The reason")


@attrs.frozen
class JobReport:
    notes: list[Notes] = spec("For each of the job's bots", length=(1, 8))
    steps: list[Step] = spec("A whole game, in order", default=attrs.Factory(list))
