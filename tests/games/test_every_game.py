"""The checks of `highwater check`, for every registered game."""

import attrs
import pytest

from highwater.tools.check.playing import NONSENSE, Player
from highwater.tools.check.run import Checker, check_class
from highwater.tools.check.trial import Trial
from highwater_games import Game, IllegalAction, Result, Rng, Traits
from highwater_games.engine.inputs import Act
from highwater_games.registry import find_game, game_names

DIRECTIONS = ["up", "down", "left", "right"]
PET_ACTIONS = [
    *({"do": do} for do in ("sleep", "wake", "fetch", "guessing", "destruct", "confirm", "stop")),
    *({"do": "buy", "food": food} for food in (1, 2, 5)),
    *({"do": "step", "to": direction} for direction in DIRECTIONS),
    *({"do": "guess", "number": number} for number in (1, 25, 50, 75)),
]
VARIANTS = {
    "pacman-duel": [{"rows": 6, "cols": 5, "wrap": True}],
    "pacman-solo": [{"rows": 6, "cols": 7}],
    "milhouse": [{"driven": True}, {"trees": 8, "villains": True, "phantom_chance": 60}],
    "pet": [{"speed": 100, "carers": 1}],
}
STEPS = 80


@attrs.frozen
class NoOptions:
    pass


class Bare(Game):
    """As another package's game may be: it has nothing optional, and its actions are numbers."""

    name, options_type = "bare", NoOptions

    def __init__(self, options, rng, total):
        self.options, self.rng, self.total, self.turn = options, rng, total, 0

    @classmethod
    def traits(cls, options):
        return Traits(seats=1)

    @classmethod
    def start(cls, options, rng):
        return cls(options, rng, 0)

    @classmethod
    def load(cls, options, rng, dumped):
        return cls(options, rng, dumped["total"])

    def legal(self):
        return [1, 2]

    def act(self, seat, action, report):
        if action not in self.legal():
            raise IllegalAction("add 1 or 2")
        self.total += action
        if self.total > 150:
            self.result = Result.undecided("counted", "That is enough.", [self.total])

    def scores(self):
        return [self.total]

    def view(self):
        return {"total": self.total}

    dump = view


every_game = pytest.mark.parametrize(
    ("kind", "options"),
    [
        pytest.param(kind, options, id=f"{kind.name}-{options}")
        for kind in [*map(find_game, game_names()), Bare]
        for options in [{}, *VARIANTS.get(kind.name, [])]
    ],
)


@every_game
def test_it_passes_the_checks(kind, options):
    for seed in (0, 7, 2**53 - 1):
        assert Checker(kind, options, STEPS).random_game(seed)
    Checker(kind, options, 10).every_game(1)


@every_game
def test_nonsense_is_refused_before_anything_changes(kind, options):
    """Also in a room with no seats, where the checks have nobody to try it for."""
    trial = Trial(kind, options, 1)
    seat = trial.engine.game.turn or 0
    legal = next(filter(None, trial.hooks["legal"]), [])
    assert all(trial.refuses(seat, action) for action in NONSENSE if action not in legal)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "options", "actions"),
    [
        ("pet", {}, PET_ACTIONS),
        ("pet", *VARIANTS["pet"], PET_ACTIONS),
        ("pacman-arcade", {}, DIRECTIONS),
    ],
)
def test_actions_that_bots_are_not_offered_pass_too(name, options, actions, seed):
    trial, dice = Trial(find_game(name), options, seed), Rng(seed, "test")
    player, taken = Player(trial, None, seek_leaks=False), 0
    for step in range(STEPS):
        if trial.is_over:
            break
        if step % 4 == 3:
            player.step()
        elif not trial.refuses(0, action := dice.choice(actions)):
            trial.apply(Act(0, None, action))
            taken += 1
    assert taken


@pytest.mark.parametrize("name", game_names())
def test_its_name_is_right_and_every_option_is_described_and_has_a_default(name):
    check_class(find_game(name), name)


@pytest.mark.usefixtures("light_cycles")
def test_the_light_cycles_example_passes_the_checks():
    check_class(kind := find_game("light-cycles"), "light-cycles")
    assert Checker(kind, {"players": 3, "rows": 10, "cols": 10}, steps=30).every_game(1)
