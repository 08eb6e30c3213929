"""What a room relies on, shown for every registered game."""

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highwater_games import Game, IllegalAction, Report, Rng, Traits
from highwater_games.registry import find_game, game_names
from highwater_games.running import (
    complete_report,
    freeze,
    read_options,
    shown_options,
    start,
    thaw,
    view_before,
)
from highwater_protocol.codec import pack, unpack
from highwater_protocol.ops import apply_ops, diff
from highwater_protocol.schema import json_schema
from highwater_protocol.values import check_value

DIRECTIONS = ["up", "down", "left", "right"]
PET_ACTIONS = [
    *({"do": do} for do in ("sleep", "wake", "fetch", "guessing", "destruct", "confirm", "stop")),
    *({"do": "buy", "food": food} for food in (1, 2, 5)),
    *({"do": "step", "to": direction} for direction in DIRECTIONS),
    *({"do": "guess", "number": number} for number in (1, 25, 50, 75)),
]
NONSENSE = [None, True, 1, "", "UP", [], ["up"], {}, {"do": []}, {"do": "buy", "food": True}]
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

    def scores(self):
        return [self.total]

    def view(self):
        return {"total": self.total}

    dump = view


def cases(kinds):
    each = [
        pytest.param(kind, options, id=f"{kind.name}-{options}")
        for kind in kinds
        for options in [{}, *VARIANTS.get(kind.name, [])]
    ]
    return pytest.mark.parametrize(("kind", "options"), each)


KINDS = [*map(find_game, game_names()), Bare]

every_game = cases(KINDS)
every_game_with_a_model = cases(
    kind for kind in KINDS if kind.from_view.__func__ is not Game.from_view.__func__
)
seeds = st.integers(0, 2**53 - 1)
few = settings(max_examples=6)


def wire(value):
    check_value(value)
    return unpack(pack(value))


def step(game, dice):
    """Make one random change, as a room would, and return what the game reported."""
    report, before = Report(), view_before(game)
    timing = game.traits(game.options).timing
    if timing == "simulation" or (game.tick_rate() and dice.chance(75)):
        game.tick(report)
    elif timing == "lasting" and dice.chance(30):
        game.age(dice.below(10 ** dice.between(1, 8)), report)
    elif game.turn is not None:
        game.act(game.turn, dice.choice(game.legal()), report)
    else:
        try:
            game.act(0, dice.choice(PET_ACTIONS if timing == "lasting" else DIRECTIONS), report)
        except IllegalAction:
            assert not report.ops
    complete_report(game, before, report)
    return wire({"ops": report.ops, "events": report.events})


def play(game, dice, steps=STEPS):
    return [step(game, dice) for _ in range(steps) if game.result is None]


@every_game
@few
@given(seed=seeds)
def test_the_old_view_and_the_ops_give_the_new_view(kind, options, seed):
    game, dice = start(kind, options, seed), Rng(seed, "test")
    mirror = {"game": wire(game.view())}
    for _ in range(STEPS):
        if game.result is None:
            apply_ops(mirror, step(game, dice)["ops"])
            assert diff(mirror["game"], wire(game.view())) == []


@every_game
@few
@given(seed=seeds)
def test_a_seed_repeats(kind, options, seed):
    first, second = (start(kind, options, seed) for _ in range(2))
    assert play(first, Rng(seed, "test")) == play(second, Rng(seed, "test"))
    assert first.view() == second.view()


@every_game
@few
@given(seed=seeds, played=st.integers(0, STEPS))
def test_dump_load_and_copy_lose_nothing(kind, options, seed, played):
    game = start(kind, options, seed)
    play(game, Rng(seed, "test"), played)
    loaded = thaw(type(game), wire(shown_options(game)), wire(freeze(game)))
    copied = game.copy()
    view, future = game.view(), play(game, Rng(seed, "future"))
    for twin in (loaded, copied):
        assert twin.view() == view
        assert play(twin, Rng(seed, "future")) == future
        assert wire(freeze(twin)) == wire(freeze(game))


@every_game_with_a_model
@few
@given(seed=seeds, played=st.integers(0, STEPS))
def test_a_game_rebuilt_from_its_view_looks_the_same_and_plays_on(kind, options, seed, played):
    game = start(kind, options, seed)
    play(game, Rng(seed, "test"), played)
    if game.result is None:
        resolved = read_options(kind, shown_options(game))
        model = kind.from_view(resolved, wire(game.view()), game.turn, Rng(seed, "guess"))
        assert (model.view(), model.turn) == (game.view(), game.turn)
        assert play(model, Rng(seed, "future"), 10)


@every_game
def test_nonsense_is_refused_before_anything_changes(kind, options):
    game, report = start(kind, options, 1), Report()
    before = wire(freeze(game))
    legal = (game.turn is not None and game.legal()) or []
    for action in (action for action in NONSENSE if action not in legal):
        with pytest.raises(IllegalAction):
            game.act(game.turn or 0, action, report)
        assert (wire(freeze(game)), report.ops, report.events) == (before, [], [])


@pytest.mark.parametrize("name", game_names())
def test_every_option_is_described_and_has_a_default(name):
    kind = find_game(name)
    assert kind.name == name
    for option in wire(json_schema(kind.options_type))["properties"].values():
        assert option["description"]
        assert "default" in option
