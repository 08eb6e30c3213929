"""Hosts OpenSpiel's games. The option `game` chooses one, with its default parameters."""

import functools
from collections import Counter
from typing import Any, Literal, Self

import attrs
import pyspiel

from highwater_games import Game, IllegalAction, Report, Result, Rng, Traits, bad_request, spec

TYPES = {kind.short_name: kind for kind in pyspiel.registered_games() if kind.default_loadable}
PARTNERSHIPS = ("bridge", "euchre", "spades", "tiny_bridge_4p")
OPEN_BIDDING = ("kuhn_poker", "leduc_poker", "liars_dice", "universal_poker")
"""Games with secrets in which every action is made in the open. OpenSpiel does not say which."""
SEED_PARAMETERS = ("rng_seed", "seed")
SPECIFICATIONS = {"bridge": "bridge(use_double_dummy_result=false)"}
"""By default a solver plays bridge's cards, which takes a second at every deal."""


@attrs.frozen
class Options:
    # Only names: OpenSpiel's parameters would let a room's creator read the server's files.
    game: Literal[tuple(sorted(TYPES))] = spec("OpenSpiel's name for it", default="leduc_poker")


@functools.lru_cache(maxsize=256)
def shared_game(name: str) -> pyspiel.Game:
    return pyspiel.load_game(SPECIFICATIONS.get(name, name))


def opening(name: str, seed: int) -> pyspiel.State:
    """A game that draws its own chance keeps a generator, so it cannot be shared."""
    seeds = {key: seed for key in SEED_PARAMETERS if key in TYPES[name].parameter_specification}
    return (pyspiel.load_game(name, seeds) if seeds else shared_game(name)).new_initial_state()


class OpenSpiel(Game[Options]):
    name = "openspiel"
    title = "OpenSpiel"
    summary = "Poker, chess, Go, Hanabi and a hundred more games from the OpenSpiel library."
    options_type = Options

    def __init__(self, options: Options, rng: Rng, seed: int) -> None:
        self.options, self.rng, self.seed = options, rng, seed
        self.kind, self.state = TYPES[options.game], opening(options.game, seed)
        self.seats = range(self.state.num_players())
        self.is_open = self.kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        self.steps: list[int | list[int]] = []
        """Every action and chance outcome so far. Simultaneous actions are a list."""
        self.sealed: list[int | None] = [None] * len(self.seats)

    @classmethod
    def traits(cls, options: Options) -> Traits:
        teams = (0, 1, 0, 1) if options.game in PARTNERSHIPS else None
        return Traits(seats=shared_game(options.game).num_players(), teams=teams)

    @classmethod
    def start(cls, options: Options, rng: Rng) -> Self:
        if TYPES[options.game].dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
            raise bad_request(f"{options.game} models a whole population, so it has no seats")
        if not shared_game(options.game).num_distinct_actions():
            raise bad_request(f"{options.game} has no list of actions")
        game = cls(options, rng, rng.below(2**31))
        game._settle()
        return game

    def view(self) -> dict[str, Any]:
        """OpenSpiel's text for a state shows everything, so only a game with no secrets has it."""
        board = {"board": str(self.state).rstrip()} if self.is_open else {}
        return {"game": self.options.game} | board

    def private_view(self, seat: int) -> dict[str, Any]:
        own = {}
        if not self.is_open and self.kind.provides_observation_string:
            own["you see"] = self.state.observation_string(seat).rstrip()
        if not self.is_open and self.kind.provides_information_state_string:
            known = self.state.information_state_string(seat).rstrip()
            own |= {} if known in own.values() else {"you know": known}
        if (action := self.sealed[seat]) is not None:
            own["you chose"] = self.state.action_to_string(seat, action)
        return own

    def waiting_for(self) -> list[int]:
        state = self.state
        if not state.is_simultaneous_node():
            return [] if state.is_terminal() else [state.current_player()]
        return [s for s in self.seats if self.sealed[s] is None and state.legal_actions(s)]

    def legal_for(self, seat: int) -> list[str]:
        return list(self._actions(seat))

    def act(self, seat: int, action: Any, report: Report) -> None:
        actions = self._actions(seat)
        if not isinstance(action, str) or action not in actions:
            raise IllegalAction("choose one of your legal actions")
        if self.state.is_simultaneous_node():
            self.sealed[seat] = actions[action]
            if self.waiting_for():
                return
            self._apply([chosen or 0 for chosen in self.sealed])
            self.sealed = [None] * len(self.seats)
        else:
            self._apply(actions[action])
            if self.is_open or self.options.game in OPEN_BIDDING:
                report.event("move", f"Player {seat + 1} plays {action}.")
        self._settle()

    def scores(self) -> list[int]:
        """Before the end, OpenSpiel's returns may depend on secrets."""
        is_over = self.state.is_terminal()
        return [round(each) if is_over else 0 for each in self.state.returns()]

    def dump(self) -> dict[str, Any]:
        return {"seed": self.seed, "steps": self.steps, "sealed": self.sealed}

    @classmethod
    def load(cls, options: Options, rng: Rng, dumped: dict[str, Any]) -> Self:
        game = cls(options, rng, dumped["seed"])
        for step in dumped["steps"]:
            game._apply(step)
        game.sealed = dumped["sealed"]
        return game

    def _actions(self, seat: int) -> dict[str, int]:
        """By name. Actions that share a name get their number too."""
        names = {a: self.state.action_to_string(seat, a) for a in self.state.legal_actions(seat)}
        counts = Counter(names.values())
        return {name if counts[name] == 1 else f"{name} #{a}": a for a, name in names.items()}

    def _apply(self, step: int | list[int]) -> None:
        self.steps.append(step)
        if isinstance(step, list):
            self.state.apply_actions(step)
        else:
            self.state.apply_action(step)

    def _settle(self) -> None:
        """Lets chance move until it is a player's turn, or the game is over."""
        while self.state.is_chance_node():
            outcomes, left = self.state.chance_outcomes(), self.rng.below(2**32) / 2**32
            drawn = (outcome for outcome, chance in outcomes if (left := left - chance) < 0)
            self._apply(next(drawn, outcomes[-1][0]))
        if self.state.is_terminal():
            self.result = self._result()

    def _result(self) -> Result:
        ending = "played_out", "The game is over.", self.scores()
        if len(self.seats) == 1:
            return Result.undecided(*ending)
        returns = self.state.returns()
        ranks = [1 + sum(other > own for other in returns) for own in returns]
        return Result.on_ranks(*ending, ranks, self.traits(self.options).teams)
