"""A month in which a pet gets five minutes a day, and what was new on each day.

The keeper takes a second for a step and four for any other action. It feeds biscuits, always walks
to the nearest treat, does what the garden marks as new, plays the yard of the day once, and spends
what time is left on a nap or on guessing.
"""

import random
import statistics

from highwater_games import Report, Rng
from highwater_games.botkit.turn import Turn
from highwater_games.pet import bots
from highwater_games.pet.body import DAY, MINUTE, SECOND
from highwater_games.pet.garden import TRICKS
from highwater_games.pet.pet import Pet
from highwater_games.running import start

VISIT = 5 * MINUTE


class Keeper:
    def __init__(self, seed):
        self.pet, self.news, self.spent = start(Pet, {}, seed), [], 0
        self.do("garden")

    def wait(self, ms):
        self.pet.age(ms, Report())
        self.spent += ms

    def do(self, what, **argument):
        self.wait(SECOND if what == "step" else 4 * SECOND)
        self.pet.act(0, {"do": what, **argument}, report := Report())
        self.news += [
            event.get("thing") or event.get("trick") or f"yard {self.pet.garden.cleared}"
            for event in report.events
            if event["kind"] in ("bought", "learnt")
            or (event["kind"] == "yard" and event["record"])
        ]

    def play_out(self):
        while self.pet.activity != "awake":
            state = {"game": self.pet.view(), "turn": None, "legal": None, "status": "playing"}
            action = bots.expert(Turn("pet", state, 0, {}, rng=random.Random(0)))
            self.do(action.pop("do"), **action)

    def feed(self):
        while self.pet.body.fullness <= 70:
            self.do("buy", food=1)

    def take_what_is_new(self):
        garden = self.pet.view()["garden"]
        for trick in garden["tricks"]:
            if trick["tip"] and not trick["lock"] and (trick["known"] or "tricks" in garden["new"]):
                self.do("trick", trick=trick["id"])
                return self.take_what_is_new()
        if "shop" in garden["new"]:
            self.do("shop", thing=next(each["id"] for each in garden["things"] if not each["lock"]))
        return None

    def visit(self, day):
        self.news, self.spent = [], 0
        self.feed()
        for _ in range(2):
            if "yard" in self.pet.view()["garden"]["new"]:
                self.do("yard")
                self.play_out()
        self.pet.begin_daily(0, str(day), Rng(day), Report())
        self.play_out()
        self.take_what_is_new()
        self.feed()
        if len(self.pet.garden.tricks) < len(TRICKS) or self.pet.body.stamina < 100:
            self.do("sleep")
            self.wait(max(min(VISIT - self.spent - 20 * SECOND, 100 * SECOND), 0))
            self.do("wake")
        while self.spent < VISIT - 44 * SECOND:
            self.do("guessing")
            self.play_out()
        self.take_what_is_new()
        assert self.spent <= VISIT
        self.wait(DAY - self.spent)
        return self.news


def month(seed, days=30):
    """What was new on each day, and the pet at the end."""
    keeper = Keeper(seed)
    return [keeper.visit(day) for day in range(days)], keeper.pet


if __name__ == "__main__":
    months = [month(seed) for seed in range(20)]
    for day, news in enumerate(months[0][0], 1):
        print(f"day {day:2}: {', '.join(news)}")
    figures = {
        "days with something new, of the first 14": [sum(map(bool, n[:14])) for n, _ in months],
        "of all 30": [sum(map(bool, news)) for news, _ in months],
        "things": [len(pet.garden.things) for _, pet in months],
        "tricks": [len(pet.garden.tricks) for _, pet in months],
        "yards": [pet.garden.cleared for _, pet in months],
    }
    for name, values in figures.items():
        print(f"{name}: median {statistics.median(values)}, {min(values)} to {max(values)}")
