"""Choosing a trial's inputs, as bots would, and trying the actions that they would not."""

import random
from typing import Any

from highwater.tools.check import leaks
from highwater.tools.check.flaws import Flaw, sent
from highwater.tools.check.positions import EncoderCheck, checked_model, has_model
from highwater.tools.check.trial import Trial
from highwater_games import SILENT, IllegalAction, Rng
from highwater_games.botkit.house import Move
from highwater_games.botkit.model import Model
from highwater_games.botkit.turn import Turn
from highwater_games.engine.inputs import Act, Age, Forfeit, Tick
from highwater_games.engine.states import visible_state
from highwater_protocol.values import quoted

MAX_MOVES = 100_000
"""A game of turns that has not ended by then is taken to have no end."""

NONSENSE: list[Any] = [
    *(None, True, 1, -1, 2**40, 0.5, "", "UP", "no such action", [], ["up"], [[]]),
    *({}, {"do": []}, {"do": "buy", "food": True}),
]
_MODEL_MOVES = 10
_THOROUGH_EVERY = 16


class Player:
    """Plays every seat of a trial. `bot` is a house bot's name and function."""

    def __init__(self, trial: Trial, bot: tuple[str, Move] | None, *, seek_leaks: bool) -> None:
        self._trial, self._bot, self._seek_leaks = trial, bot, seek_leaks
        self._dice, self._bot_rng = Rng(trial.seed, "check"), random.Random(str(trial.seed))
        self._memories: dict[int, dict[Any, Any]] = {}
        self._encoder = EncoderCheck(trial.kind, trial.engine.setup.options)
        self._once_legal: list[Any] = []
        self._steps = 0

    def step(self) -> None:
        """One seat's move or, where nobody is waited for, perhaps a move and then some time."""
        trial, dice = self._trial, self._dice
        setup, progress = trial.engine.setup, trial.engine.progress
        waiting, before = trial.hooks["waiting_for"], len(trial.inputs)
        if seats := waiting or [s for s in range(setup.needed_seats) if s not in progress.left]:
            self._move(dice.choice(seats))
        self._steps += 1
        if trial.is_over:
            return
        if setup.timing == "lasting":
            trial.apply(Age(), dice.below(10 ** dice.between(1, 8 if dice.chance(30) else 3)))
        elif setup.timing == "simulation" or trial.engine.tick_rate():
            trial.apply(Tick())
        elif len(trial.inputs) == before and not any(map(self._offered, seats)):
            raise self._stuck()

    def leave(self) -> None:
        """Any seat that can, whether or not it is waited for."""
        setup, left = self._trial.engine.setup, self._trial.engine.progress.left
        if seats := [s for s in range(setup.owned, setup.needed_seats) if s not in left]:
            self._trial.apply(Forfeit([self._dice.choice(seats)], "resigned", "A seat resigned."))

    def finish(self) -> None:
        """Random play to the end, unchecked. A game that runs by itself need not have one."""
        engine = self._trial.fork()
        for _ in range(MAX_MOVES):
            if engine.progress.result is not None or engine.setup.timing != "turns":
                return
            if not (waiting := engine.waiting()):
                if self._trial.hooks["waiting_for"]:
                    raise self._stuck()
                return
            if not (legal := engine.game.legal_for(waiting[0])):
                raise Flaw(f"Late in the game, seat {waiting[0]} must act but has nothing legal.")
            engine.apply(Act(waiting[0], None, self._dice.choice(legal)), 0, SILENT)
        raise Flaw(
            f"Random bots had not finished after {MAX_MOVES:,} moves. "
            "Set `result` once play has gone on too long."
        )

    def _offered(self, seat: int) -> list[Any]:
        trial = self._trial
        offered: list[Any] = trial.hooks["legal"][seat] or sent(
            trial.kind.possible_actions(trial.seen_by(seat)), "What `possible_actions` returns"
        )
        return offered

    def _move(self, seat: int) -> None:
        trial, offered = self._trial, self._offered(seat)
        legal = trial.hooks["legal"][seat]
        self._encoder.check(trial.engine.game, trial.seen_by(seat), legal)
        if self._bot is None:
            self._try_others(seat, offered)
        if not offered:
            return
        action = self._dice.choice(offered) if self._bot is None else self._ask(self._bot, seat)
        if action is None and legal is None:
            return
        self._once_legal.append(action)
        try:
            if self._seek_leaks and action in offered:
                leaks.check_legal_is_public(trial)
                leaks.check_sealed(trial, seat, action, self._dice.choice(offered))
            trial.apply(Act(seat, None, action))
        except IllegalAction as error:
            source = "`possible_actions` offers" if legal is None else "`legal` offers"
            if self._bot and action not in offered:
                source = f"The house bot {self._bot[0]} chose"
            raise Flaw(
                f"{source} {quoted(action)} for seat {seat}, but `act` refuses: {error.message}"
            ) from None
        if self._seek_leaks:
            leaks.check_last_events(trial)

    def _ask(self, bot: tuple[str, Move], seat: int) -> Any:
        engine, memory = self._trial.engine, self._memories.setdefault(seat, {})
        state, options = sent([visible_state(engine, seat), engine.setup.options], "The state")
        turn = Turn(engine.setup.game, state, seat, options, memory, self._bot_rng)
        return sent(bot[1](turn), f"What the house bot {bot[0]} returns")

    def _try_others(self, seat: int, offered: list[Any]) -> None:
        trial, dice, legal = self._trial, self._dice, self._trial.hooks["legal"][seat]
        is_thorough = self._steps % _THOROUGH_EVERY == 0
        wrong = NONSENSE.copy() if is_thorough else []
        if legal and self._once_legal:
            wrong.append(dice.choice(self._once_legal))
        for action in wrong:
            if action not in offered and not trial.refuses(seat, action):
                raise Flaw(
                    f"`act` takes {quoted(action)} from seat {seat}, though neither `legal` nor "
                    "`possible_actions` offers it. Raise `IllegalAction`, or offer it."
                )
        if has_model(trial.kind):
            model = checked_model(
                trial.kind, trial.seen_by(seat), legal, trial.engine.progress.left
            )
            if is_thorough:
                _play_on(Model(model, trial.engine.setup.options, seat), dice)

    def _stuck(self) -> Flaw:
        if left := self._trial.engine.progress.left:
            return Flaw(
                f"`drop_out` returned True for seat {left[-1]}, but the game cannot go on: it has "
                "no result, and waits for nobody who is still playing."
            )
        return Flaw(
            "The game has no result, but waits for nobody, so no bot can move. Set `turn` or "
            "`result`, or define `waiting_for`, or `possible_actions` if there are no turns."
        )


def _play_on(model: Model, dice: Rng) -> None:
    for _ in range(_MODEL_MOVES):
        if model.result is None:
            model.step(dice.choice(legal) if (legal := model.legal) else None)
