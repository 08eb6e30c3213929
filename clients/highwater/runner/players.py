"""The interface between a runner and a bot, and a bot that plays inside this process."""

import inspect
import random
import reprlib
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from highwater.runner.faults import BotFailed, Fault
from highwater.runner.loading import blamed, load_move
from highwater_games.botkit.adapting import adapted
from highwater_games.botkit.house import Move, house_bot
from highwater_games.botkit.turn import Turn
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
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


class Player(ABC):
    """Plays any number of games, one at a time. `begin` and `move` raise `BotFailed`."""

    name: str

    @abstractmethod
    def begin(self, seating: Seating) -> None:
        """Start a game, with an empty memory. The bot is loaded first, if it needs to be."""

    @abstractmethod
    def move(self, state: bytes, time_left: float) -> Any:
        """The action for a room's state, which comes packed so that no bot can alter it."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPlayer(Player):
    """A bot's file, a house bot's name or a `move` function, called directly and unguarded."""

    def __init__(self, bot: Path | str | Move, name: str | None = None) -> None:
        self.name = name or name_of(bot)
        self._bot = bot
        self._runner: asyncio.Runner | None = None

    def load(self) -> None:
        if isinstance(self._bot, Path):
            self._bot = load_move(self._bot)

    def begin(self, seating: Seating) -> None:
        self.load()
        bot: Any = self._bot
        move = house_bot(bot, seating.game) if isinstance(bot, str) else bot
        self._move = adapted(move, seating.game).move
        self._seating, self._rng = seating, random.Random(seating.seed)
        self._memory: dict[Any, Any] = {}

    def move(self, state: bytes, time_left: float) -> Any:
        deadline, (game, options, seat, _) = time.monotonic() + time_left, self._seating

        def countdown() -> float:
            return max(deadline - time.monotonic(), 0)

        turn = Turn(game, unpack(state), seat, dict(options), self._memory, self._rng, countdown)
        with blamed("crash", "raised"):
            action = self._move(turn)
            if inspect.isawaitable(action):
                action = self._wait_for(action)
        return _as_sent(action)

    def close(self) -> None:
        if self._runner is not None:
            self._runner.close()
            self._runner = None

    def _wait_for(self, action: Any) -> Any:
        """An async bot keeps one event loop, so that its connections last from move to move."""
        import asyncio  # it would add a third to the start of every other bot's process

        async def result() -> Any:
            return await action

        self._runner = self._runner or asyncio.Runner(loop_factory=asyncio.new_event_loop)
        return self._runner.run(result())


def name_of(bot: Path | str | Move) -> str:
    if isinstance(bot, Path):
        return bot.stem
    return bot if isinstance(bot, str) else getattr(bot, "__name__", "bot")


def _as_sent(action: Any) -> Any:
    """The action as a server would get it."""
    try:
        if len(packed := pack(action)) <= MAX_ACTION_BYTES:
            check_value(sent := unpack(packed))
            return sent
    except (TypeError, ValueError, OverflowError, Refusal):
        pass
    raise BotFailed(Fault("illegal", f"returned {reprlib.repr(action)}, which is no action"))
