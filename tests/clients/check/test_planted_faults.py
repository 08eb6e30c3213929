"""Each check finds a fault that is planted in a game which otherwise passes."""

import copy
import itertools
import os
import shlex

import attrs
import pytest

from highwater.tools.check import playing
from highwater.tools.check.flaws import Flaw
from highwater.tools.check.run import Checker, check_class
from highwater_games import Encoder, Game, IllegalAction, Preset, Result, Traits, spec
from tests.support.bots import highwater
from tests.support.outside.auction import Auction


@attrs.frozen
class Options:
    goal: int = spec("The total that ends the game", default=20)


class Race(Game):
    """Two seats take turns to add 1 or 2 to a total."""

    name = title = summary = "race"
    options_type = Options

    def __init__(self, options, rng, total, turn=0):
        self.options, self.rng, self.total, self.turn, self.extra = options, rng, total, turn, 0

    traits = classmethod(lambda cls, options: Traits(seats=2))
    start = classmethod(lambda cls, options, rng: cls(options, rng, rng.below(3)))
    load = classmethod(lambda cls, options, rng, dumped: cls(options, rng, dumped["total"]))

    def legal(self):
        return ["+1", "+2"]

    def act(self, seat, action, report):
        if action not in self.legal():
            raise IllegalAction("add 1 or 2")
        self.total, self.turn = self.total + int(action), 1 - seat
        self.then(seat, report)
        if self.total >= self.options.goal:
            self.result = Result.on_points("reached", "The goal is reached.", [1 - seat, seat])

    def then(self, seat, report):
        pass

    def scores(self):
        return [0, 0]

    def view(self):
        return {"total": self.total}

    def dump(self):
        return {"total": self.total}


def planted(base, **members):
    return type(base.__name__, (base,), members)


def race(**members):
    return planted(Race, **members)


def fixed(value):
    return classmethod(lambda cls, *_: value)


def add(game, amount):
    game.total += amount


def counts_unsaved_moves(self, seat, report):
    self.extra += 1
    self.total += self.extra > 3


def changes_then_refuses(self, seat, action, report):
    self.total += action not in self.legal()
    Race.act(self, seat, action, report)


def reports_then_refuses(self, seat, action, report):
    report.event("try", "Somebody tries.")
    Race.act(self, seat, action, report)


def refuses_two(self, seat, action, report):
    Race.act(self, seat, action if action != "+2" else None, report)


def takes_any_card(self, seat, action, report):
    if str(action).startswith("card-") and action not in self.hands[seat]:
        self.hands[seat].append(action)
    Auction.act(self, seat, action, report)


def announces(self, seat, action, report):
    Auction.act(self, seat, action, report)
    report.event("sealed", f"Seat {seat} puts down {action}.")


def leaves_a_round_unfinished(self, seat, report):
    self.out.append(seat)
    self.sealed = ["card-0"] * len(self.sealed)
    return True


class Draws(Race):
    def private_view(self, seat):
        return {"drew": f"card-{self.total}" if seat != self.turn else None}

    def then(self, seat, report):
        report.event("draw", f"Seat {seat} draws card-{self.total}.")


class Dealt(Race):
    @property
    def hands(self):
        rng = self.rng.copy()
        return [[rng.below(52) for _ in range(3)] for _ in range(2)]

    def private_view(self, seat):
        return {"hand": self.hands[seat]}


class Lasting(Race):
    traits = fixed(Traits(seats=1, timing="lasting"))
    start = classmethod(lambda cls, options, rng: cls(options, rng, 0, None))

    def act(self, seat, action, report):
        raise IllegalAction("just wait")

    def age(self, ms, report):
        self.total += ms // 1000

    def scores(self):
        return [0]


def encoded(*arguments, **more):
    return race(make_encoder=fixed(Encoder(*arguments, **more)))


counter = itertools.count()
BOTH = ["+1", "+2"]
FAULTS = {
    "The same seed and actions gave another game": race(
        start=classmethod(lambda cls, options, rng: cls(options, rng, -next(counter)))
    ),
    "goes differently when nobody watches": race(then=lambda g, _, report: add(g, report.heard)),
    "Viewers end up with the wrong state": race(reports_changes=True),
    "`report.set` is not in the view": race(then=lambda g, _, report: report.set(("a", "b"), 1)),
    "After `dump` and `load`.*view.total is 0": race(dump=lambda g: {"total": 0}),
    "After `dump` and `load`.*view.total": race(then=counts_unsaved_moves),
    "that `copy` makes does not play": race(copy=lambda g: type(g)(g.options, g.rng, 9)),
    "also changed the original": planted(Auction, copy=copy.copy),
    "A hook that only reads": race(scores=lambda g: [0, g.rng.below(1)]),
    "refused null only after it had changed": race(act=changes_then_refuses),
    "refused null after using `report`": race(act=reports_then_refuses),
    "TypeError.*for the action null": race(act=lambda g, s, a, r: Race.act(g, s, a + "", r)),
    "`act` takes null": race(act=lambda g, s, a, r: Race.act(g, s, a or "+1", r)),
    '`act` takes "card-': planted(Auction, act=takes_any_card),
    '`legal` offers "\\+2"': race(act=refuses_two),
    "`view` returns cannot be sent.*set": race(view=lambda g: {"seen": {1}}),
    "`dump` returns cannot be sent.*keys": race(dump=lambda g: {"total": g.total, 1: 2}),
    "`report` cannot be sent.*2\\^53": race(then=lambda g, _, r: r.event("a", "b", n=2**60)),
    "must define private_view": race(then=lambda g, s, r: r.private_event([s], "a", "b")),
    "gives it None, so no bot can move": race(legal=lambda g: None),
    "waits for nobody, so no bot": race(then=lambda g, *_: setattr(g, "turn", None)),
    "had not finished": race(then=lambda g, *_: setattr(g, "total", 0)),
    "`waiting_for` gives \\[2\\]": race(then=lambda g, *_: setattr(g, "turn", 2)),
    "`turn` is 1, but `waiting_for`": race(waiting_for=lambda g: [0]),
    "`scores` gives \\[0\\]": race(scores=lambda g: [0]),
    "`result.scores` is": race(traits=fixed(Traits(seats=3)), scores=lambda g: [0] * 3),
    "partners have different": race(traits=fixed(Traits(seats=2, teams=(0, 0)))),
    "`drop_out` returned True": planted(Auction, drop_out=leaves_a_round_unfinished),
    "misleads seat": race(from_view=classmethod(lambda c, o, view, turn, rng: c(o, rng, 9, turn))),
    "The house bot lazy chose": race(house_bots=fixed({"lazy": lambda turn: "+0"})),
    "The preset long.*goal": race(offered_presets=fixed([Preset("long", "Long", {"goal": "far"})])),
    "passes in two parts": Lasting,
    "`possible_actions` offers": planted(Lasting, possible_actions=fixed(["poke"])),
    "not among the encoder's": encoded(["+1"], lambda seen: [0]),
    "numbers from 0 to 1": encoded(BOTH, lambda seen: [seen.view["total"]]),
    "shape changed": encoded(BOTH, lambda seen: [0] * (seen.view["total"] + 1)),
    "give different numbers": encoded(BOTH, lambda seen: [0], observe_game=lambda *_: [1]),
    "Everyone is sent `legal`": race(dump=lambda g: {"total": g.total, "hands": [BOTH, BOTH]}),
    "`view.*all.*` gave away": planted(Dealt, view=lambda g: {"total": g.total, "all": g.hands}),
    "`private_view.1.*next.*` gave away": planted(
        Dealt, private_view=lambda g, s: {"hand": g.hands[s], "next": g.hands[1 - s][::-1]}
    ),
    "can tell whether.*events": planted(Auction, act=announces),
    "can tell whether.*game.down": planted(
        Auction,
        view=lambda g: Auction.view(g) | {"down": g.sealed},
        from_seat_view=Game.__dict__["from_seat_view"],
    ),
    "A public event names": Draws,
}


def check(kind, options=None):
    check_class(kind, kind.name)
    for seed in range(3):
        Checker(kind, options or {}, steps=40).every_game(seed)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (Race, {}),
        (Dealt, {}),
        (Auction, {}),
        (Auction, {"seats": 4, "pairs": True, "goes_on": False}),
    ],
)
def test_without_a_fault_the_games_pass(kind, options):
    check(kind, options)


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_planted_fault_is_named(complaint, monkeypatch):
    monkeypatch.setattr(playing, "MAX_MOVES", 1000)
    with pytest.raises(Flaw, match=complaint):
        check(FAULTS[complaint])


def test_a_wrong_name_and_an_option_without_help_are_named():
    with pytest.raises(Flaw, match='The entry point is "sprint"'):
        check_class(Race, "sprint")
    bare = attrs.make_class("Bare", {"goal": attrs.field(default=1, type=int)})
    with pytest.raises(Flaw, match="The option goal needs help"):
        check_class(race(options_type=bare), "race")


UNSORTED = """
from auction import Auction

class Unsorted(Auction):
    name = "unsorted"

    @classmethod
    def start(cls, options, rng):
        game = super().start(options, rng)
        game.shown = list(set("abcdefghijklmnopqrstuvwxyz"))
        return game
"""


@pytest.mark.usefixtures("outside_games")
def test_the_command_finds_a_game_that_depends_on_its_process_and_can_repeat_it(tmp_path):
    (tmp_path / "unsorted.py").write_text(UNSORTED)
    (package := tmp_path / "unsorted-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: unsorted\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[highwater.games]\nunsorted = unsorted:Unsorted\n")
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}"}
    assert "auction passes" in highwater("check", "auction", env=env).stdout

    said = highwater("check", "unsorted", "--set", "seats=2", env=env)
    assert (said.returncode, "in a new process" in said.stdout) == (1, True)
    command = shlex.split(said.stdout.partition("To see it again: highwater ")[2])
    assert command == ["check", "unsorted", "--set", "seats=2", "--seed", "1"]
    assert "in a new process" in highwater(*command, env=env).stdout
    assert highwater("check", "auction", "--set", "seats=9", env=env).returncode == 2
