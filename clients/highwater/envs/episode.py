"""One game as the environments see it: a seat at a time, in numbers."""

import functools
from typing import Any

import numpy as np

from highwater.envs.encoding import Mask, Observation, encoder_of
from highwater.runner.referee import Referee
from highwater_games import Encoder, IllegalAction, SeatView
from highwater_games.engine.inputs import Forfeit
from highwater_protocol.values import Map

_SIGNS = {"win": 1, "loss": -1}


class Episode:
    """Seats that act at once are asked in order. Without turns, time passes after each round."""

    def __init__(self, game: str, options: Map, seed: int) -> None:
        self.referee = Referee(game, _plain(options), _plain(seed))
        self._engine, self._rules = self.referee.engine, self.referee.rules
        self.seats = range(self.referee.traits.seats)
        self._teams = self.referee.traits.teams or self.seats
        self._round: list[int] = []
        self._advance()

    def __getstate__(self) -> Map:
        """An encoder may hold closures, which cannot be pickled. It is made again when needed."""
        return {name: value for name, value in vars(self).items() if name != "encoder"}

    @functools.cached_property
    def encoder(self) -> Encoder:
        return encoder_of(self._rules.name, self.referee.options)

    def observe(self, seat: int) -> Observation:
        quick = self.encoder.observe_game
        numbers = quick(self._rules, seat) if quick else self.encoder.observe(self._seen(seat))
        return np.asarray(numbers, np.float32)

    def mask(self, seat: int) -> Mask:
        legal = self._legal(seat)
        return np.array([action in legal for action in self.encoder.actions], np.int8)

    def is_done(self, seat: int) -> bool:
        progress = self._engine.progress
        return progress.result is not None or seat in progress.left

    def outcome(self, seat: int) -> int:
        """1 for a win, -1 for a loss or for leaving, and otherwise 0."""
        progress = self._engine.progress
        if seat in progress.left:
            return -1
        return _SIGNS.get(progress.result["outcomes"][seat], 0) if progress.result else 0

    def leads(self) -> list[float]:
        """By seat, its team's points less the mean of the other teams'."""
        totals = dict.fromkeys(self._teams, 0)
        for team, score in zip(self._teams, self._rules.scores(), strict=True):
            totals[team] += score
        everyone, rivals = sum(totals.values()), max(len(totals) - 1, 1)
        return [totals[team] - (everyone - totals[team]) / rivals for team in self._teams]

    def infos(self) -> list[Map]:
        if result := self._engine.progress.result:
            return [{"score": score, "reason": result["reason"]} for score in self._rules.scores()]
        return [{"score": score} for score in self._rules.scores()]

    def act(self, action: Any, *, must_be_legal: bool) -> bool:
        """Acts for `to_act`, and returns whether the game took the action."""
        seat, is_taken = self.to_act, True
        assert seat is not None
        try:
            self.referee.act(seat, action)
        except IllegalAction as error:
            is_taken = False
            if must_be_legal and self._legal(seat):
                self.referee.apply(Forfeit([seat], "forfeit", error.message))
        if self._round:
            self._round.remove(seat)
            if not self._round:
                self.referee.pass_time()
        self._advance()
        return is_taken

    def _advance(self) -> None:
        self._waiting = self._engine.waiting()
        if self._waiting or self.referee.is_over:
            self._round = []
        elif not self._round:
            self._round = [seat for seat in self.seats if not self.is_done(seat)]
        self.to_act: int | None = next(iter(self._waiting or self._round), None)
        """None once the game is over."""

    def _legal(self, seat: int) -> list[Any]:
        if seat in self._waiting:
            return self._rules.legal_for(seat) or []
        if self._waiting or self.is_done(seat):
            return []
        return self._rules.possible_actions(self._seen(seat))

    def _seen(self, seat: int) -> SeatView:
        rules, options = self._rules, self.referee.options
        return SeatView(seat, rules.view(), options, rules.private_view(seat), self._waiting)


def _plain(value: Any) -> Any:
    """With Python's numbers in place of NumPy's, which a sweep over options gives."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
