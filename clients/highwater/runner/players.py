"""The interface between a runner and a bot, and the bots that play inside this process."""

import contextlib
import inspect
import random
import reprlib
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.loading import blame, blamed, load_move
from highwater.runner.prints import copying_prints
from highwater.runner.surroundings import Surroundings
from highwater_games.botkit.adapting import adapted
from highwater_games.botkit.house import Move, house_bot
from highwater_games.botkit.turn import Turn, notes_of
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.thoughts import clipped
from highwater_protocol.values import Map, check_value

if TYPE_CHECKING:
    import asyncio

MAX_ACTION_BYTES = 8192


class Seating(NamedTuple):
    game: str
    options: Map
    seat: int
    seed: str
    """For the bot's own random numbers. It is never the game's seed."""
    keeps_thoughts: bool = False


class Prompt(NamedTuple):
    """What a bot is asked about. Both parts are packed, so that no bot can alter the game."""

    state: Callable[[], bytes]
    """Builds the seat's state, which costs more than a move. Only good until `move` returns."""
    legal: bytes | None = None
    """None if it has to be read from the state."""


class Player(ABC):
    """Plays any number of games, one at a time. `load`, `begin` and `move` raise `BotFailed`."""

    name: str
    shown_name: str | None = None
    """What the bot calls itself in this game."""
    thought: Map = {}  # noqa: RUF012 (it is replaced, never changed)
    """The last move's `note`, `marks` and `printed`, if the seating keeps them."""
    startup_s: float = 0
    """How much of the last move went on starting the bot."""

    def load(self) -> None:  # noqa: B027
        """Find out early whether the bot can play."""

    def check_can_play(self, game: str) -> None:  # noqa: B027
        """Find out before it takes a seat whether the bot is written for another game."""

    @abstractmethod
    def begin(self, seating: Seating) -> None:
        """Start a game, with an empty memory. The bot is loaded first, if it needs to be."""

    @abstractmethod
    def move(self, prompt: Prompt, time_left: float) -> Any: ...

    def end(self, result: Map) -> None:  # noqa: B027
        """The game is over."""

    def interrupt(self) -> None:  # noqa: B027
        """From another thread, make a `move` that hangs fail, where that is possible."""

    @abstractmethod
    def close(self) -> None: ...

    def keep_prints(self, text: str) -> None:
        if text:
            self.thought = self.thought | {"printed": clipped(text)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPlayer(Player):
    """A house bot's name or a `move` function, called directly and unguarded."""

    _copies_prints = True

    def __init__(self, bot: str | Move, name: str | None = None) -> None:
        self.name = name or (bot if isinstance(bot, str) else getattr(bot, "__name__", "bot"))
        self._bot = bot
        self._globals: Map | None = None
        self._runner: asyncio.Runner | None = None

    def begin(self, seating: Seating) -> None:
        bot, self.thought = self._bot, {}
        move = house_bot(bot, seating.game) if isinstance(bot, str) else bot
        with blamed("import", "could not be adapted:"):
            self._move, self.shown_name = adapted(move, seating.game, self._globals)
        self._seating, self._rng = seating, random.Random(seating.seed)
        self._memory: dict[Any, Any] = {}

    def move(self, prompt: Prompt, time_left: float) -> Any:
        deadline, (game, options, seat, _, keeps) = time.monotonic() + time_left, self._seating

        def countdown() -> float:
            return max(deadline - time.monotonic(), 0)

        turn = Turn(game, prompt.state, seat, options.copy(), self._memory, self._rng, countdown)
        if prompt.legal is not None:
            turn.legal = unpack(prompt.legal)
        try:
            action = self._call_keeping_thought(turn) if keeps else self._call(turn)
        finally:
            # A turn that the bot has kept takes its state now, before the game moves on.
            reference = weakref.ref(turn)
            del turn
            if (kept := reference()) is not None:
                kept.state  # noqa: B018
        return as_sent(action)

    def close(self) -> None:
        if self._runner is not None:
            self._runner.close()
            self._runner = None

    def _call(self, turn: Turn) -> Any:
        try:
            action = self._move(turn)
            if type(action) is not str and inspect.isawaitable(action):
                return self._wait_for(action)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise blame(error, "crash", "raised") from error
        return action

    def _call_keeping_thought(self, turn: Turn) -> Any:
        printed: list[str] = []
        try:
            with copying_prints(printed) if self._copies_prints else contextlib.nullcontext():
                return self._call(turn)
        finally:
            self.thought = notes_of(turn)
            self.keep_prints("".join(printed))

    def _wait_for(self, action: Any) -> Any:
        """An async bot keeps one event loop, so that its connections last from move to move."""
        import asyncio  # it would add a third to the start of every other bot's process

        async def result() -> Any:
            return await action

        self._runner = self._runner or asyncio.Runner(loop_factory=asyncio.new_event_loop)
        return self._runner.run(result())


class FilePlayer(LocalPlayer):
    """A Python file, in its own surroundings. `is_alone` says that the process is the bot's."""

    def __init__(
        self, file: Path, started_in: Path | None, name: str = "", *, is_alone: bool = False
    ) -> None:
        super().__init__("", name or file.stem)
        self._file, self._started_in, self._is_alone = file, started_in, is_alone
        self._copies_prints = not is_alone  # the runner reads its process's output
        self._surroundings: Surroundings | None = None
        self._for_good = contextlib.ExitStack()
        self._own_random: Any = None

    def load(self) -> None:
        if self._globals is not None:
            return
        with blamed("import", "could not be imported:"):
            self._surroundings = Surroundings(self._file, self._started_in)
        if self._is_alone:
            self._for_good.enter_context(self._surroundings.entered())
        before = random.getstate()
        with self._at_home():
            self._bot = load_move(self._file, self._surroundings.module)
        self._globals = vars(self._surroundings.module)
        if not self._is_alone and random.getstate() != before:  # it has called random.seed
            self._own_random = random.getstate()
            random.setstate(before)

    def begin(self, seating: Seating) -> None:
        self.load()
        with self._at_home():
            super().begin(seating)

    def _call(self, turn: Turn) -> Any:
        if self._is_alone:
            return super()._call(turn)
        with self._at_home():
            return super()._call(turn)

    @contextlib.contextmanager
    def _at_home(self) -> Iterator[None]:
        assert self._surroundings is not None
        with contextlib.nullcontext() if self._is_alone else self._surroundings.entered():
            self._swap_random()
            try:
                yield
            finally:
                self._swap_random()

    def _swap_random(self) -> None:
        if (state := self._own_random) is not None:
            self._own_random = random.getstate()
            random.setstate(state)


def as_sent(action: Any) -> Any:
    """The action as a server would get it."""
    if type(action) is str and len(action) < MAX_ACTION_BYTES // 2 and action.isascii():
        return action
    try:
        if len(packed := pack(action)) <= MAX_ACTION_BYTES:
            check_value(sent := unpack(packed))
            return sent
    except (TypeError, ValueError, OverflowError, Refusal):
        pass
    raise BotFailed(Fault("illegal", f"returned {reprlib.repr(action)}, which is no action"))
