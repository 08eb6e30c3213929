"""Sharing the food between two characters, and ordering it, so that both are done soon.

The plan is kept from turn to turn and improved a little on each: some food that lies close
together is taken out and put back wherever it adds least, and the result is kept if it is shorter.
"""

import random
from collections.abc import Sequence
from itertools import pairwise

from highwater_games.pacman.capture.board import Pos
from highwater_games.pacman.capture.tracking import FAR, Links, steps_from

MAX_FOOD = 32
_TRIES = 4
_TAKEN_OUT = (2, 9)


class Tours:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._steps: dict[Pos, dict[Pos, int]] = {}
        self.routes: list[list[Pos]] = [[], []]
        """For the team's first and second character: its cell, and then its food in order."""

    def update(self, starts: Sequence[Pos], food: Sequence[Pos], rng: random.Random) -> None:
        """Plans for the first `MAX_FOOD` of `food`."""
        food, known = food[:MAX_FOOD], self._steps
        self._steps = {pos: known.get(pos) or steps_from(self._links, [pos]) for pos in food}
        kept = [[pos for pos in route[1:] if pos in self._steps] for route in self.routes]
        routes = [[start, *route] for start, route in zip(starts, kept, strict=True)]
        cost = self._insert(routes, [pos for pos in food if pos not in kept[0] + kept[1]])
        for _ in range(_TRIES if food else 0):
            from_one = self._steps[rng.choice(food)]
            out = sorted(food, key=lambda pos: from_one.get(pos, FAR))[: rng.randint(*_TAKEN_OUT)]
            rng.shuffle(out)
            tried = [[start, *(pos for pos in rest if pos not in out)] for start, *rest in routes]
            if (new_cost := self._insert(tried, out)) < cost:
                routes, cost = tried, new_cost
        self.routes = routes

    def _insert(self, routes: list[list[Pos]], food: list[Pos]) -> int:
        """Returns the sum of the routes' squared lengths, which favours equal shares."""
        legs = [[self._steps[to].get(at, FAR) for at, to in pairwise(route)] for route in routes]
        for pos in food:
            choices = []
            for who, route in enumerate(routes):
                steps = [self._steps[pos].get(each, FAR) for each in route]
                added = [
                    a + b - leg for a, b, leg in zip(steps, steps[1:], legs[who], strict=False)
                ]
                added.append(steps[-1])
                least = min(added)
                at = added.index(least)
                choices.append((least * (2 * sum(legs[who]) + least), who, at, steps[at : at + 2]))
            _, who, at, new_legs = min(choices)
            routes[who].insert(at + 1, pos)
            legs[who][at : at + 1] = new_legs
        return sum(sum(each) ** 2 for each in legs)
