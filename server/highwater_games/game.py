"""The interface between a game's rules and whatever runs them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import attrs

from highwater_games.encoder import Encoder
from highwater_games.errors import IllegalAction
from highwater_games.grid import Grid
from highwater_games.preset import Preset
from highwater_games.report import Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView, turn_for
from highwater_protocol.codec import pack, unpack
from highwater_protocol.rest import ClockSetting, Timing
from highwater_protocol.values import Map

OptionsT = TypeVar("OptionsT")


@attrs.frozen
class Traits:
    """All that a room needs to know of a game, so that it never asks which one it holds."""

    seats: int
    """How many must be taken for play to start."""

    spare_seats: int = 0
    """Further seats, for invited guests who come and go during play. They need a password."""

    timing: Timing = "turns"
    """`turns`: only actions change the game.
    `simulation`: `tick` is called at the pace that the host sets.
    `real-time`: `tick` is called at `tick_rate`, except while a player is disconnected.
    `lasting`: `age` is told how much time has passed, whenever someone looks or acts.
    """

    clock: ClockSetting | None = None
    """The clock that rooms get unless their creator says otherwise."""

    owned: bool = attrs.field()
    """Seat 0 owns the room: it cannot resign, and the host's rights move with it."""

    @owned.default
    def _owned_if_lasting(self) -> bool:
        return self.timing == "lasting"

    teams: tuple[int, ...] | None = attrs.field(
        default=None, converter=attrs.converters.optional(tuple[int, ...])
    )
    """Each needed seat's team, such as `(0, 1, 0, 1)`. When a seat forfeits, its team loses."""

    most_guests: int = 0
    """How many guests an owner may invite during play, whatever `spare_seats` was at the start."""

    def __attrs_post_init__(self) -> None:
        if self.teams is not None and [type(team) for team in self.teams] != [int] * self.seats:
            raise ValueError(f"teams must give a team's number for each of the {self.seats} seats")


class AdaptedBot(NamedTuple):
    move: Callable[[Any], Any]
    """A function of a `Turn`."""
    name: str | None = None
    """What the bot calls itself, for replays."""


class DailyScore(NamedTuple):
    day: str
    score: int
    subject: str = ""
    """Who made it, if the game has a name for them. The table adds the player's."""


class GameTypes(NamedTuple):
    """Types such as options may have. In a view, a field with a default may be left out."""

    view: Any = Any
    action: Any = Any
    private_view: Any = Any


class Game(ABC, Generic[OptionsT]):
    """One game in progress: a pure function of its options, seed, actions and time.

    The options are a frozen attrs class whose fields are declared with `spec`. Options that
    cannot work together raise `bad_request`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    options_type: ClassVar[type]

    reports_changes: ClassVar[bool] = False
    """True if the game calls `Report.set` for every change to its view. Otherwise the room
    compares the views before and after, which is simpler and slower."""

    options: OptionsT
    """As resolved: `start` may replace what was asked for with what a file or a default gave."""

    rng: Rng

    turn: int | None = None
    """The seat that must act, or None if nobody is waited for."""

    result: Result | None = None

    warnings: Sequence[str] = ()
    """How `start` adapted what it was given."""

    @classmethod
    @abstractmethod
    def traits(cls, options: OptionsT) -> Traits: ...

    @classmethod
    @abstractmethod
    def start(cls, options: OptionsT, rng: Rng) -> Self:
        """Set up a new game. It is called off the server's event loop, so it may take a while."""

    @abstractmethod
    def view(self) -> Map:
        """What everyone may see, as fresh plain lists and maps. Never a secret."""

    @abstractmethod
    def scores(self) -> list[int]:
        """One score for each needed seat."""

    @abstractmethod
    def dump(self) -> Map:
        """Plain values for `load`. The caller keeps `options`, `rng`, `turn` and `result`."""

    @classmethod
    @abstractmethod
    def load(cls, options: OptionsT, rng: Rng, dumped: Map) -> Self:
        """Rebuild a game. `options` are the resolved ones, without any file's text."""

    def legal(self) -> list[Any] | None:
        """What the seat whose turn it is may send. Only asked while `turn` is not None."""
        return None

    def act(self, seat: int, action: Any, report: Report) -> None:
        """Apply an action, which may be any wire value, or raise `IllegalAction`.

        The caller has checked that the game is not over, and that it is this seat's to act.
        """
        raise IllegalAction("this game takes no actions")

    def copy(self) -> Self:
        """An independent game in the same position. Override it if searches need more speed."""
        twin = self.load(self.options, self.rng.copy(), unpack(pack(self.dump())))
        twin.turn, twin.result = self.turn, self.result
        return twin

    @classmethod
    def from_view(cls, options: OptionsT, view: Map, turn: int | None, rng: Rng) -> Self:
        """A game that looks like `view`, for a bot to search. `rng` invents what is hidden."""
        raise NotImplementedError(f"{cls.name} cannot be rebuilt from its view")

    def save_file(self) -> str | None:
        """The position as a file that a new room can continue from, if the game has such files."""
        return None

    @classmethod
    def recognises_save(cls, text: str) -> bool:
        """Whether `save_file` wrote this, so that the game's option for a file continues it."""
        return False

    @classmethod
    def offered_presets(cls) -> Sequence[Preset]:
        """Ways to play that the clients offer before the raw options, in this order."""
        return ()

    @classmethod
    def declared_types(cls) -> GameTypes:
        """What the views and actions look like, for the OpenAPI document. Play does not use it."""
        return GameTypes()

    # For games with secrets, or with several seats to act at once. A game that defines either of
    # the first two has a state for each seat.

    def private_view(self, seat: int) -> Map:
        """What only that seat may see, as fresh plain lists and maps."""
        return {}

    def waiting_for(self) -> list[int]:
        """The seats that must act now. `act` is called for each as its action arrives."""
        return [] if self.turn is None else [self.turn]

    def legal_for(self, seat: int) -> list[Any] | None:
        """What that seat may send. Only asked while it is waited for."""
        return self.legal()

    def drop_out(self, seat: int, report: Report) -> bool:
        """The seat resigned, ran out of time or was removed, or its bot failed. It has lost.

        Return True if play goes on without it. Otherwise the game ends, and its team loses too.
        """
        return False

    # For bots and training.

    @classmethod
    def from_seat_view(cls, options: OptionsT, seen: SeatView, rng: Rng) -> Self:
        """Like `from_view`, for a game in which a seat knows more than the public view."""
        return cls.from_view(options, seen.view, turn_for(seen.seat, seen.waiting), rng)

    @classmethod
    def house_bots(cls) -> Mapping[str, Callable[[Any], Any]]:
        """Bots by name, weakest first, each a function of a `Turn`. Every game has `random` too."""
        return {}

    @classmethod
    def adapt_two_argument_bot(
        cls, move: Callable[..., Any], names: Mapping[str, Any]
    ) -> AdaptedBot | None:
        """Wrap another program's kind of bot, before each game. `names` are its file's globals."""
        return None

    @classmethod
    def options_for_bots(cls) -> Map:
        """Defaults for a game that a bot is to play, such as one that gives it a seat."""
        return {}

    @classmethod
    def read_grid(cls, seen: SeatView) -> Grid | None:
        """The grid behind `turn.path_to` and its like, if there is one just now."""
        return None

    @classmethod
    def possible_actions(cls, seen: SeatView) -> list[Any]:
        """What a bot may send while no seat is waited for. By default, the open directions."""
        grid = cls.read_grid(seen)
        return list(grid.neighbours(grid.position_of(seen.seat))) if grid else []

    @classmethod
    def leaving_action(cls, seen: SeatView) -> Any:
        """What to send as a player goes or loses the connection, if just leaving does harm."""
        return None

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder | None:
        """What the training environments need. Only they call it, so it may import NumPy."""
        return None

    @classmethod
    def log_facts(cls, view: Map) -> list[list[str]]:
        """By seat, phrases such as "has 3 cards". A room's log has a line whenever one changes."""
        return []

    # For games whose timing is `simulation` or `real-time`.

    def tick_rate(self) -> float | None:
        """Ticks a second in real time, or None while the game waits for a player."""
        return None

    def tick(self, report: Report) -> None:
        """Take one step."""
        raise NotImplementedError

    def study_figures(self) -> dict[str, int]:
        """Figures of a finished simulation, the chief one first. To define this offers a study."""
        return {}

    # For games whose timing is `lasting`.

    def expect_seats(self, count: int) -> None:
        """The owner has invited a guest, and the room now has this many seats."""
        return

    def begin_daily(self, seat: int, day: str, rng: Rng, report: Report) -> None:
        """Begin the challenge of a date, or raise `IllegalAction`. Every room gets the same `rng`.

        A game whose whole room is the challenge offers a `Preset` with `daily` instead.
        """
        raise IllegalAction("this room has no challenge of the day to begin")

    def daily_score(self) -> DailyScore | None:
        """The best in the latest challenge that was played here. Each change goes to the table."""
        return None

    def age(self, ms: int, report: Report) -> None:
        """Let time pass. Any way of cutting up a stretch of time must give the same game."""
        raise NotImplementedError

    def changes_in_ms(self) -> int | None:
        """How long the view stays as it is, if nobody acts: at least 1, or None for ever."""
        return None

    def dormant_ms(self) -> int:
        """How long there has been nothing left to care for. A room dormant for long is removed."""
        return 0
