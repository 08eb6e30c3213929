"""One seeded game of each kind: the same actions must lead through the same states.

Each part of the state has a digest of its own, so a game may show more than it did, and a failure
names the part that changed.
"""

import contextlib
import hashlib
import json
import random

import attrs

from highwater import house_bot
from highwater.runner.referee import Referee
from highwater_games import SILENT, IllegalAction, running
from highwater_games.directions import DIRECTIONS
from highwater_games.registry import find_game
from tests.released.facts import PROSE, Fact, leaves

GAMES = {
    "pacman-duel": {},
    "pacman-solo": {},
    "pacman-arcade": {},
    "milhouse": {"driven": True},
    "pet": {},
}
_SEED = 2
_MOST_ACTIONS = 2000
_MOST_PET_ACTIONS = 120
_LETTERS = {direction[0]: direction for direction in DIRECTIONS}


def seeded_games(_, pinned):
    scripts = {fact.subject: fact.value for fact in pinned}
    for game, options in GAMES.items():
        # Bots may get better, so they choose only for the first recording.
        script = scripts.get(f"{game} actions") or _choose(game, options)
        yield Fact(f"{game} actions", "is", script)
        yield from _digests(game, _states(Referee(game, options, _SEED), script))
    yield from _digests("milhouse by itself", _day())


def _states(referee, script):
    yield referee.state()
    for action in script:
        with contextlib.suppress(IllegalAction):  # the digests will say what is different
            _step(referee, _LETTERS[action] if isinstance(action, str) else action)
        yield referee.state()


def _step(referee, action):
    """A number stands for that many milliseconds with no action."""
    if isinstance(action, int):
        referee.rules.age(action, SILENT)
        return
    referee.act(referee.rules.turn or 0, action)
    if referee.rules.turn is None:
        referee.pass_time(waiting=action is None)


def _day():
    day = running.start(find_game("milhouse"), {}, _SEED)
    while day.result is None:
        day.tick(SILENT)
        yield {"game": day.view(), "result": day.result and day.result.view()}


def _choose(game, options):
    referee, memory, rng, actions = Referee(game, options, _SEED), {}, random.Random(0), []
    is_pet = game == "pet"
    most = _MOST_PET_ACTIONS if is_pet else _MOST_ACTIONS
    while not referee.rules.result and len(actions) < most:
        seat = referee.rules.turn or 0
        turn = attrs.evolve(referee.turn(seat), memory=memory.setdefault(seat, {}), rng=rng)
        bot = "random" if is_pet and rng.random() < 0.3 else "greedy" if seat else "expert"
        actions.append(house_bot(bot, game)(turn))
        _step(referee, actions[-1])
    if is_pet:
        return actions + [1000 * 2**n for n in range(22)]  # and then it is left alone
    return "".join(action[0] for action in actions)


def _digests(name, states):
    parts = {}
    for number, state in enumerate(states):
        for path, value in leaves(state):
            if path.rpartition(".")[2] not in PROSE and not path.startswith("seats"):
                parts.setdefault(path, []).append((number, value))
    for path, values in parts.items():
        digest = hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]
        yield Fact(f"{name} {path}", "is", digest)
