"""All the checks for one seed."""

import contextlib
from collections.abc import Iterator

import attrs

from highwater.tools.check import leaks, repeats
from highwater.tools.check.flaws import Flaw, blaming_the_game, sent
from highwater.tools.check.playing import Player
from highwater.tools.check.trial import Trial
from highwater_games import Rng
from highwater_games.engine.inputs import Act, Forfeit, Input
from highwater_games.running import AnyGame, start
from highwater_protocol.errors import Refusal
from highwater_protocol.schema import json_schema
from highwater_protocol.values import Map, quoted
from highwater_protocol.wire_types import unsupported_in, wire_type

STEPS = 300
_SHOWN_INPUTS = 5


def check_class(kind: type[AnyGame], name: str) -> None:
    """`name` is the entry point's."""
    for member in ("name", "title", "summary", "options_type"):
        if not getattr(kind, member, None):
            raise Flaw(f"The class has no `{member}`.")
    if kind.name != name:
        raise Flaw(f"The entry point is {quoted(name)}, but the class's `name` is {kind.name!r}.")
    with blaming_the_game():
        for fault in unsupported_in(wire_type(kind.options_type)):
            raise Flaw(f"The server cannot check or store this: options{fault}.")
        schema = sent(json_schema(kind.options_type), "An option's default")
    for option, facts in schema["properties"].items():
        if not facts.get("description") or "default" not in facts:
            raise Flaw(f'The option {option} needs help and a default: spec("…", default=…).')
    with blaming_the_game():
        for preset in kind.offered_presets():
            try:
                start(kind, preset.options, 0)
            except Refusal as refusal:
                raise Flaw(f"The preset {preset.name} is refused: {refusal.message}") from None


@attrs.frozen
class Checker:
    kind: type[AnyGame]
    options: Map
    steps: int = STEPS
    """How many moves of each game are checked. The rest is only played."""
    seek_leaks: bool = True

    def random_game(self, seed: int | str, *, new_process: bool = False) -> int:
        """Like the others, it raises `Flaw`, or returns how many inputs it checked."""
        with self._trial(seed, "between random bots") as trial:
            repeats.check_opening_repeats(trial)
            player = Player(trial, None, seek_leaks=self.seek_leaks)
            _play(trial, player, self.steps)
            repeats.check_repeats(trial)
            player.finish()
            if self.seek_leaks:
                leaks.check_deals(trial)
            if new_process:
                repeats.check_in_new_process(trial)
        return len(trial.inputs)

    def game_with_leavers(self, seed: int | str, length: int) -> int:
        """`length` is about how many moves a whole game has."""
        dice = Rng(seed, "leavers")
        with self._trial(seed, "that players leave") as trial:
            player, seats = Player(trial, None, seek_leaks=False), trial.engine.setup.needed_seats
            for _ in range(dice.between(1, max(seats, 1))):
                _play(trial, player, dice.below(min(length, self.steps) // (seats + 1) + 1))
                if not trial.is_over:
                    player.leave()
            if trial.engine.progress.left:
                _play(trial, player, self.steps)
                player.finish()
            repeats.check_repeats(trial)
        return len(trial.inputs)

    def house_games(self, seed: int | str) -> int:
        checked = 0
        for name, bot in self.kind.house_bots().items():
            with self._trial(seed, f"of the house bot {name}") as trial:
                _play(trial, Player(trial, (name, bot), seek_leaks=self.seek_leaks), self.steps)
            checked += len(trial.inputs)
        return checked

    def every_game(self, seed: int | str, *, new_process: bool = False) -> int:
        length = self.random_game(seed, new_process=new_process)
        return length + self.game_with_leavers(seed, length) + self.house_games(seed)

    @contextlib.contextmanager
    def _trial(self, seed: int | str, which: str) -> Iterator[Trial]:
        inputs: list[tuple[Input, int]] = []
        try:
            with blaming_the_game():
                trial = Trial(self.kind, self.options, seed)
                inputs = trial.inputs
                yield trial
        except Flaw as flaw:
            last = "; ".join(_told(change) for change, _ in inputs[-_SHOWN_INPUTS:])
            when = f"after step {len(inputs)}. The last steps: {last}" if last else "at its start"
            flaw.add_note(f"This was in a game {which}, with seed {seed}, {when}.")
            raise


def _play(trial: Trial, player: Player, steps: int) -> None:
    for _ in range(steps):
        if not trial.is_over:
            player.step()


def _told(change: Input) -> str:
    if isinstance(change, Act):
        return f"seat {change.seat} plays {quoted(change.action)}"
    return f"seat {change.seats[0]} leaves" if isinstance(change, Forfeit) else "time passes"
