"""Checks of one position: that the game's hooks agree with each other about it."""

import importlib.util
from typing import Any

from highwater.tools.check.declared import check_declared_types
from highwater.tools.check.flaws import Flaw, require_same, sent
from highwater_games import Encoder, Game, Result, Rng, SeatView
from highwater_games.engine.machine import Engine
from highwater_games.running import AnyGame, freeze, stored_options
from highwater_protocol.values import Map, quoted


def shown(engine: Engine) -> Map:
    """What each hook says of the position, under the hook's name."""
    game, waiting = engine.game, engine.waiting()
    seats = range(engine.setup.needed_seats)
    if len(set(waiting)) < len(waiting) or not set(waiting) <= set(seats):
        raise Flaw(
            f"`turn` or `waiting_for` gives {waiting}, but the game has {len(seats)} seats, "
            "numbered from 0, and each may be named once."
        )
    hooks = {
        "view": game.view(),
        "private_view": [game.private_view(seat) for seat in seats],
        "waiting_for": waiting,
        "legal": [game.legal_for(seat) if seat in waiting else None for seat in seats],
        "scores": game.scores(),
    }
    return {name: sent(value, f"What `{name}` returns") for name, value in hooks.items()}


def stored(game: AnyGame) -> Map:
    frozen = freeze(game)
    frozen["dump"] = sent(frozen.pop("position"), "What `dump` returns")
    whole: Map = sent(frozen, "`turn` or `result`")
    return whole


def check_position(engine: Engine, hooks: Map) -> None:
    """`hooks` is what `shown` gave."""
    game, seats, waiting = engine.game, engine.setup.needed_seats, hooks["waiting_for"]
    if not all(isinstance(view, dict) for view in (hooks["view"], *hooks["private_view"])):
        raise Flaw("`view` and `private_view` must each return a dict.")
    if seats and len(hooks["scores"]) != seats:
        raise Flaw(f"`scores` gives {hooks['scores']}, but `traits` says there are {seats} seats.")
    if waiting and game.turn is not None and game.turn not in game.waiting_for():
        raise Flaw(f"`turn` is {game.turn}, but `waiting_for` gives {waiting}.")
    for seat in waiting:
        if not hooks["legal"][seat]:
            raise Flaw(
                f"Seat {seat} must act, but `legal` or `legal_for` gives it "
                f"{hooks['legal'][seat]}, so no bot can move. List its actions, or pass the turn."
            )
    check_declared_types(type(game), hooks)
    if game.result is not None and seats:
        _check_result(game.result, seats, engine.setup.teams, engine.progress.left)
    sent(game.log_facts(hooks["view"]), "What `log_facts` returns")


def _check_result(result: Result, seats: int, teams: list[int] | None, left: list[int]) -> None:
    for name in ("scores", "outcomes", "ranks"):
        if (each := getattr(result, name)) is not None and len(each) != seats:
            raise Flaw(f"`result.{name}` is {list(each)}, but there are {seats} seats.")
    if not set(result.outcomes) <= {"win", "loss", "draw", None}:
        raise Flaw(f'An outcome is "win", "loss", "draw" or None, not as in {result.outcomes}.')
    stayed = {(team, result.outcomes[s]) for s, team in enumerate(teams or ()) if s not in left}
    if len(stayed) > len(dict(stayed)):
        raise Flaw(
            f"`traits` gives the teams {teams}, but partners have different outcomes in "
            f"{list(result.outcomes)}. Pass `teams` to `Result.on_points` or `Result.on_ranks`."
        )


def has_model(kind: type[AnyGame]) -> bool:
    return any(
        getattr(kind, hook).__func__ is not getattr(Game, hook).__func__
        for hook in ("from_view", "from_seat_view")
    )


def checked_model(
    kind: type[AnyGame], seen: SeatView, legal: list[Any] | None, left: list[int]
) -> AnyGame:
    """The game as a bot rebuilds it, which must look to that seat just as the real one does."""
    own = SeatView(*sent(list(seen), "A view"))
    model = kind.from_seat_view(stored_options(kind, own.options), own, Rng(0, "model"))
    real: Map = {"view": seen.view, "waiting_for": sorted(seen.waiting), "legal": legal}
    rebuilt = {
        "view": model.view(),
        "waiting_for": sorted(set(model.waiting_for()) - set(left)),
        "legal": None if legal is None else model.legal_for(seen.seat),
    }
    if seen.private:
        real["private_view"], rebuilt["private_view"] = seen.private, model.private_view(seen.seat)
    complaint = f"The game that `from_view` or `from_seat_view` makes misleads seat {seen.seat}."
    require_same(real, sent(rebuilt, "The rebuilt game's view"), complaint)
    return model


class EncoderCheck:
    """Does nothing for a game with no encoder, or where NumPy is not installed."""

    def __init__(self, kind: type[AnyGame], options: Map) -> None:
        has_numpy = importlib.util.find_spec("numpy") is not None
        self._encoder: Encoder | None = kind.make_encoder(options) if has_numpy else None
        self._shape: tuple[int, ...] | None = None

    def check(self, game: AnyGame, seen: SeatView, legal: list[Any] | None) -> None:
        if (encoder := self._encoder) is None:
            return
        import numpy as np

        for action in legal or ():
            if action not in encoder.actions:
                raise Flaw(f"{quoted(action)} is legal, but is not among the encoder's `actions`.")
        numbers = np.asarray(encoder.observe(seen), np.float32)
        self._shape = self._shape or numbers.shape
        if numbers.shape != self._shape:
            raise Flaw(f"An observation's shape changed from {self._shape} to {numbers.shape}.")
        if not 0 <= numbers.min() <= numbers.max() <= 1:
            raise Flaw(
                f"An observation must hold numbers from 0 to 1, "
                f"but has {numbers.min():g} to {numbers.max():g}."
            )
        quick = encoder.observe_game
        if quick and not np.array_equal(np.asarray(quick(game, seen.seat), np.float32), numbers):
            raise Flaw("The encoder's `observe_game` and `observe` give different numbers.")
