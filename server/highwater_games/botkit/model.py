"""A game of a bot's own, to copy and step while it searches."""

from typing import Any, Self

from highwater_games.botkit.chances import every_draw
from highwater_games.directions import Pos
from highwater_games.errors import IllegalAction
from highwater_games.report import SILENT
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_games.running import AnyGame
from highwater_games.seat_view import SeatView
from highwater_protocol.codec import pack
from highwater_protocol.values import Map

PAUSE_MS = 250
"""The time between a bot's moves in a game that lives on by itself."""


class Model:
    """Made by `Turn.model`. Chance in it is invented, and foretells nothing of the real game."""

    __slots__ = ("_options", "_rules", "_seat")

    def __init__(self, rules: AnyGame, options: Map, seat: int) -> None:
        self._rules, self._options, self._seat = rules, options, seat

    @property
    def turn(self) -> int:
        """The seat that `step` acts for. Of several that must act, this bot's comes first."""
        waiting = self._rules.waiting_for()
        return waiting[0] if waiting and self._seat not in waiting else self._seat

    @property
    def legal(self) -> list[Any]:
        rules = self._rules
        if rules.result is not None:
            return []
        if waiting := rules.waiting_for():
            return rules.legal_for(self._seat if self._seat in waiting else waiting[0]) or []
        return rules.possible_actions(self._seen())

    @property
    def scores(self) -> list[int]:
        return self._rules.scores()

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        return self._rules.result

    @property
    def positions(self) -> list[Pos]:
        """Where each seat's player stands. Like `view`, it is far slower than `step`."""
        grid = self._rules.read_grid(self._seen())
        return grid.players if grid else []

    @property
    def key(self) -> bytes:
        """Equal for equal positions, whatever their luck. It costs about as much as `view`."""
        rules = self._rules
        return pack([rules.dump(), rules.waiting_for(), rules.result and rules.result.view()])

    def view(self) -> Map:
        """What `state["game"]` would be."""
        return self._rules.view()

    def copy(self, seed: int | None = None) -> Self:
        """An independent twin. It has the same luck, unless it gets a `seed` of its own."""
        rules = self._rules.copy()
        if seed is not None:
            rules.rng = Rng(seed, "model")
        return type(self)(rules, self._options, self._seat)

    def step(self, action: Any) -> Self:
        """Make a move, let the game answer it, and return this same model."""
        rules = self._rules
        if rules.result is not None:
            raise IllegalAction("the game is over")
        if waiting := rules.waiting_for():
            rules.act(self._seat if self._seat in waiting else waiting[0], action, SILENT)
            return self
        if action is not None:
            rules.act(self._seat, action, SILENT)
        if rules.result is None and rules.traits(rules.options).timing == "lasting":
            rules.age(ageing_ms(rules, waiting=action is None), SILENT)
        elif rules.result is None and rules.tick_rate():
            rules.tick(SILENT)
        return self

    def replies(self, action: Any) -> list[tuple[float, Self]]:
        """Each position that chance can answer a move with, after its chance. This model stays."""
        found: dict[bytes, tuple[float, Self]] = {}
        for draws in every_draw():
            twin = self.copy()
            luck, twin._rules.rng = twin._rules.rng, draws
            twin.step(action)
            twin._rules.rng = luck
            chance, first = found.get(key := twin.key, (0, twin))
            found[key] = chance + draws.probability, first
        return list(found.values())

    def _seen(self) -> SeatView:
        rules, seat = self._rules, self._seat
        private = rules.private_view(seat)
        return SeatView(seat, rules.view(), self._options, private, rules.waiting_for())


def ageing_ms(game: AnyGame, *, waiting: bool) -> int:
    """How far a lasting game ages before its bots are asked again."""
    return max(PAUSE_MS, (waiting and game.changes_in_ms()) or 0)
