"""The bodies and replies of the REST routes."""

from typing import Literal, TypeAlias

import attrs

from highwater_protocol.shapes import spec, when_set
from highwater_protocol.state_shapes import Action, Options, Seats, State
from highwater_protocol.state_shapes import Status as Status
from highwater_protocol.values import MAX_INTEGER, Map

Timing: TypeAlias = Literal["turns", "simulation", "real-time", "lasting"]
"""What advances a game: moves alone, ticks at a pace that the host sets, ticks at the game's
own rate, or the time that passes even while nobody is connected."""

Viewer: TypeAlias = int | Literal["all"] | None
"""Whose view of a game with secrets: a seat's, everything, or a spectator's."""

_DAY_S = 86_400
_STEPS_PER_S = (0.1, 1000)


@attrs.frozen
class ClockSetting:
    """Each move has `move_s` free. Time beyond that comes out of the seat's bank."""

    move_s: float = spec("Free seconds for each move", default=5, between=(0, _DAY_S))
    bank_s: float = spec("Seconds in each seat's bank", default=300, between=(0, _DAY_S))


USUAL_CLOCK = ClockSetting()
"""Compared by identity: it stands for "whatever this game usually has"."""


@attrs.frozen
class Pace:
    """How a simulation runs."""

    steps_per_s: float = spec("Steps a second", default=4, between=_STEPS_PER_S)
    paused: bool = spec("Start paused", default=False)
    repeat: bool = spec("Start another run after this one, while someone watches", default=False)


@attrs.frozen
class NewRoom:
    game: str = spec("A name from GET /v1/games")
    options: Options = spec("The game's options", default=attrs.Factory(dict))
    seed: int | str | None = spec("Repeats a game exactly", default=None, length=(1, 128))
    name: str | None = spec("Seats the creator at once, under this name", default=None)
    bot: bool = spec("Labels the creator as a bot", default=False)
    listed: bool = spec("Show the room in the lobby", default=True)
    password: str | None = spec("Needed to sit, not to watch", default=None, length=(1, 128))
    clock: ClockSetting | None = spec(
        "For games played in turns. Left out, the game's usual one",
        default=USUAL_CLOCK,
    )
    pace: Pace | None = spec("For simulations", default=None)
    open_viewing: bool = spec("Let anyone see the players' secrets during play", default=False)
    daily: bool = spec("The challenge of the day, which sets the options and seed", default=False)


@attrs.frozen
class CreatedRoom:
    id: str = spec("The room's code")
    url: str = spec("The invite link")
    host_token: str = spec("Controls and deletes the room")
    warnings: list[str] = spec("How a board file was adapted")
    seat: int | None = when_set("The creator's seat, if a name was given")
    token: str | None = when_set("That seat's token")


@attrs.frozen
class NewSeat:
    """Either `name`, or `house_bot` with the host token."""

    name: str | None = spec("The player's name", default=None)
    bot: bool = spec("Labels the player as a bot", default=False)
    password: str | None = spec("The room's password", default=None, length=(1, 128))
    house_bot: str | None = spec("A bot that the server plays", default=None)


@attrs.frozen
class Invitation:
    password: str = spec("What a guest needs from now on", length=(1, 128))


@attrs.frozen
class TakenSeat:
    seat: int = spec("The seat's number, from 0")
    token: str = spec("Acts for the seat. Keep it secret")


@attrs.frozen
class Me:
    seat: int = spec("The token's seat")
    last_id: int = spec("The id of its last applied action")


@attrs.frozen
class NewAction:
    action: Action = spec("What the game takes, such as a direction")
    id: int | None = spec("The seat's last_id + 1, which makes a retry safe", default=None)
    if_seq: int | None = spec(
        "Refuse if the room is past this state", default=None, between=(0, MAX_INTEGER)
    )


@attrs.frozen
class Applied:
    seq: int = spec("The state that the action led to")
    duplicate: bool = spec("It had been applied before, and was not applied again")


@attrs.frozen
class Control:
    do: Literal["pause", "resume", "step", "speed"] = spec("`step` also pauses")
    value: float | None = spec("Steps a second, for `speed`", default=None, between=_STEPS_PER_S)


@attrs.frozen
class Done:
    seq: int = spec("The room's state after the request")


@attrs.frozen
class NewRematch:
    same_seed: bool = spec("Repeat the seed and keep the sides", default=False)


@attrs.frozen
class Rematch:
    seq: int = spec("The room's state after the request")
    next: str | None = spec("The new room, once every seat has asked")


@attrs.frozen
class Transfer:
    code: str = spec("The room's id, a hyphen and a secret. It works once")
    url: str = spec("A link that claims the seat")
    expires_in_s: int = spec("How long the code lasts")
    qr: list[str] = spec("The link as a QR code: rows of 0 (light) and 1 (dark), with no border")


@attrs.frozen
class Claim:
    code: str = spec("From POST /v1/rooms/{id}/transfer", length=(1, 64))


@attrs.frozen
class ClockReading:
    move_ms: int = spec("Free time for each move")
    bank_ms: list[int] = spec("Each seat's bank when this turn began")
    elapsed_ms: int = spec("Time spent on this turn so far")
    running: bool = spec("False until each seat has moved, and after the end", default=True)
    began_ms: list[int] | None = when_set(
        "While several seats are waited for: how far into `elapsed_ms` each one's move began"
    )
    show_up_ms: int | None = when_set(
        "In an arranged game, until the clock runs: the time to move in, or forfeit"
    )
    waited_ms: int = when_set("How much of `show_up_ms` has passed. Each move resets it", 0)

    def left_ms(self, seat: int) -> int:
        """Until a seat that is waited for loses on time."""
        began_ms = self.began_ms[seat] if self.began_ms else 0
        return self.move_ms + self.bank_ms[seat] + began_ms - self.elapsed_ms


@attrs.frozen
class RoomView:
    id: str = spec("The room's code")
    game: str = spec("The game's name")
    seq: int = spec("The number of this state")
    state: State = spec("What this viewer may see")
    options: Options = spec("The resolved options, without file text")
    custom: bool = spec("The creator chose the seed, board or rules")
    clock: ClockReading | None = spec("Null in a room without a clock")
    timing: Timing = spec("How time passes in this game")
    url: str = spec("The invite link")
    locked: bool = spec("A password is needed to sit")
    seed: int | str | None = when_set("Shown once the room is finished")
    event: str | None = when_set("`ladder` or a tournament's id, if the server arranged the game")
    day: str | None = when_set("The date, if this is a challenge of the day. It shows no seed")
    owned: bool = when_set("Seat 0 owns the room, and cannot resign", False)
    parting: bool = when_set("A person's client should say `parting` in its hello", False)


@attrs.frozen
class ViewQuery:
    seat: Viewer = spec(
        "In a game with secrets, whose view: a seat's number, or `all`. By default, the token's",
        default=None,
    )


@attrs.frozen
class RoomQuery(ViewQuery):
    after: int | None = spec(
        "Wait up to 25 s for a state newer than this", default=None, between=(-1, MAX_INTEGER)
    )


@attrs.frozen
class BoardQuery:
    at: Literal["now", "start"] = spec("Which position to save", default="now")


@attrs.frozen
class LobbyQuery:
    game: str | None = spec("Only rooms of this game", default=None)
    status: Status | None = spec("Only rooms with this status", default=None)
    channel: bool = spec("Only the server's own channels", default=False)
    limit: int = spec("Rooms in a page", default=50, between=(1, 200))
    cursor: str | None = spec("From the previous page", default=None)
    attended: bool = spec("Leave out waiting rooms whose players have all gone", default=False)


@attrs.frozen
class RoomSummary:
    id: str = spec("The room's code")
    game: str = spec("The game's name")
    status: Status = spec("As in the room's state")
    seats: Seats = spec("As in the room's state")
    locked: bool = spec("A password is needed to sit")
    channel: bool = spec("One of the server's own repeating simulations")


@attrs.frozen
class Listing(RoomSummary):
    watchers: int = spec("Spectators connected now", default=0)


@attrs.frozen
class Lobby:
    rooms: list[Listing] = spec("Newest first")
    cursor: str | None = spec("Gets the next page; null on the last")


@attrs.frozen
class PresetInfo:
    name: str = spec("One word that stands for it")
    title: str = spec("The name to show")
    seats: int = spec("Seats needed to start")
    settings: Map = spec("For POST /v1/rooms: `options`, and perhaps `clock`, `pace` or `daily`")


@attrs.frozen
class GameInfo:
    name: str = spec("What POST /v1/rooms takes as `game`")
    title: str = spec("The name to show")
    summary: str = spec("One sentence for a lobby")
    seats: int = spec("Seats needed to start, with the default options")
    timing: Timing = spec("How time passes, with the default options")
    options: Map = spec("A JSON Schema")
    house_bots: list[str] = spec("The bots that the server can seat", default=attrs.Factory(list))
    owned: bool = when_set("Seat 0 owns the room, and cannot resign", False)
    clock: ClockSetting | None = when_set("What its rooms have unless their creator chooses")
    presets: list[PresetInfo] | None = when_set("Ways to play, to offer before the raw options")
    daily: bool = when_set("It has a challenge of the day", False)
    study: bool = when_set("It offers a study over many seeds", False)
    secrets: bool = when_set("Seats have private views, so `open_viewing` matters", False)
    browser_files: list[str] | None = when_set(
        "Which of view.js, style.css and art.svg its package has, under /static/packages/NAME/"
    )


@attrs.frozen
class Games:
    games: list[GameInfo] = spec("Every game that this server hosts")


@attrs.frozen
class DailyQuery:
    day: str | None = spec("A date such as 2030-01-31. By default, today in UTC", default=None)


@attrs.frozen
class DailyEntry:
    name: str = spec("As the player gave it")
    score: int = spec("The best under that name")


@attrs.frozen
class DailyTable:
    day: str = spec("The date")
    people: list[DailyEntry] = spec("The best first, and of equals the earlier")
    bots: list[DailyEntry] = spec("Likewise, for seats that are labelled as bots")


@attrs.frozen
class NewStudy:
    options: Options = spec("The game's options", default=attrs.Factory(dict))
    seed: int | str = spec("Chooses the runs' seeds", default=1, length=(1, 128))


@attrs.frozen
class Study:
    seeds: list[int] = spec("One for each run")
    endings: list[str] = spec("The reason of each run's result")
    figures: Map = spec("By name, a list with each run's value at its end")
    complete: bool = spec("False if the time ran out before the last run")


@attrs.frozen
class ServerInfo:
    version: str = spec("The server's release")
    limits: Map = spec("The limits in force, by their settings' names")
    features: list[str] = spec("Optional features that are switched on")
    creators: list[str] = spec("Who to credit on About screens, in alphabetical order")


@attrs.frozen
class TextFile:
    base64: str = spec("The file's bytes, in Base64")


@attrs.frozen
class Text:
    text: str = spec("The file's text, with every line end as a line feed")


@attrs.frozen
class SavedGame:
    game: str = spec("The game that wrote the save")
    options: Map = spec("For POST /v1/rooms, to continue from it")


@attrs.frozen
class Search:
    game: str = spec("A name from GET /v1/games")
    name: str = spec("The player's name")
    ticket: str = spec(
        "A random string for this search, to be kept as secret as a token", length=(16, 128)
    )
    preset: str | None = spec("By default, the game's first for several seats", default=None)


@attrs.frozen
class Found:
    room: str | None = spec("Null if nobody has come yet: ask again with the same ticket")
    seat: int | None = when_set("The player's seat")
    token: str | None = when_set("That seat's token")


@attrs.frozen
class Problem:
    code: str = spec("Stable; new ones may be added")
    message: str = spec("Names the cause and what would be right")
    last_id: int | None = when_set("With id_conflict")
    retry_after: int | None = when_set("Seconds, with rate_limited")
    field: str | None = when_set("The path of the first value at fault, such as `options.rows`")


@attrs.frozen
class Failure:
    error: Problem
