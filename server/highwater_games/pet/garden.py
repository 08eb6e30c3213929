"""What lasts in a pet's life: its things, its tricks, and the yards that it has cleared.

Cash and stamina can be earned without limit, so it is the pet's age that spreads these over a
month. Nothing here expires, and a missed day costs only that day's tips.
"""

from typing import NamedTuple

import attrs

from highwater_games.errors import IllegalAction
from highwater_games.pet.body import DAY, Body
from highwater_games.pet.fetch import Fetch
from highwater_games.pet.yards import COURSE
from highwater_protocol.values import Map


class Thing(NamedTuple):
    name: str
    arrives_on: int
    """The pet's age in days."""
    price: int
    delight: str


class Trick(NamedTuple):
    name: str
    stamina: int
    """What the pet must have for the lesson. It is not spent."""
    tip: int
    show: str


THINGS = {
    "ball": Thing("Ball", 0, 20, "and will not let it out of sight"),
    "flowers": Thing("Flower bed", 1, 60, "and sneezed on every bloom"),
    "scarf": Thing("Scarf", 2, 90, "and feels very distinguished"),
    "kite": Thing("Kite", 3, 120, "and barely stayed on the ground"),
    "pond": Thing("Duck pond", 5, 180, "and the duck came with it"),
    "hat": Thing("Party hat", 7, 200, "just in time for being grown up"),
    "tree": Thing("Apple tree", 9, 260, "and is waiting under it, hopefully"),
    "house": Thing("Little house", 11, 340, "and still prefers to sleep outside"),
    "bunting": Thing("Bunting", 13, 360, "so now every day is a holiday"),
    "butterfly": Thing("Butterfly", 16, 500, "and they are already best friends"),
    "crown": Thing("Crown", 21, 900, "and expects to be bowed to"),
    "rainbow": Thing("Rainbow", 28, 1400, "and wants for nothing"),
}

TRICKS = {
    "bow": Trick("Bow", 50, 4, "took a deep bow"),
    "spin": Trick("Spin", 150, 6, "spun round and round"),
    "jump": Trick("High jump", 300, 8, "jumped higher than the fence"),
    "roll": Trick("Roll over", 500, 10, "rolled over, and back again"),
    "dance": Trick("Dance", 720, 12, "danced a little jig"),
    "flip": Trick("Backflip", 950, 15, "landed a perfect backflip"),
}


@attrs.define
class Garden:
    things: list[str] = attrs.Factory(list)
    tricks: dict[str, int] = attrs.Factory(dict)
    """Those learnt, each with the day of the pet's life on which it last earned a tip."""
    lesson_on: int = -1
    cleared: int = 0
    daily_day: str | None = None
    """The date of the last yard of the day that it played."""
    daily_best: int = 0

    def buy(self, key: str, body: Body, cash: int) -> Thing:
        thing = THINGS[key]
        if lock := self._thing_lock(key, body, cash):
            raise IllegalAction(f"the {thing.name.lower()} {lock}")
        self.things.append(key)
        return thing

    def perform(self, key: str, body: Body) -> tuple[str, int]:
        """Learn a trick or show it. Returns what happened, and the tip."""
        trick, today = TRICKS[key], body.age // DAY
        if lock := self._trick_lock(key, body):
            raise IllegalAction(f"that trick {lock}")
        is_new, tip = key not in self.tricks, self._tip(key, body)
        self.tricks[key] = today
        if is_new:
            self.lesson_on = today
        told = f"learnt a new trick, and {trick.show}" if is_new else trick.show
        return f"{told}. A passer-by left {tip} cash" if tip else told, tip

    def next_yard(self, body: Body) -> int:
        """The first that it has yet to clear or, until that opens, the one before."""
        return min(self.cleared + 1, sum(yard.opens_on <= body.age // DAY for yard in COURSE))

    def settle(self, fetch: Fetch) -> tuple[str, int, bool]:
        """Record a finished round. Returns how it went, its prize, and whether it is a record."""
        played = f"{fetch.points} points in {(fetch.name or '').lower()}"
        if fetch.day is not None:
            if fetch.day != self.daily_day:
                self.daily_day, self.daily_best = fetch.day, 0
            if (gain := fetch.points - self.daily_best) <= 0:
                return f"scored {played}; today's best is {self.daily_best}", 0, False
            self.daily_best = fetch.points
            return f"scored {played}, its best today. That wins {gain} cash", gain, True
        if left := fetch.treats_left:
            return f"scored {played}, and missed {left} treat{'s' * (left > 1)}", 0, False
        if fetch.number is None or fetch.number <= self.cleared:
            return f"cleared {(fetch.name or '').lower()} again", 0, False
        self.cleared, yard = fetch.number, COURSE[fetch.number - 1]
        return f"cleared {yard.name.lower()}! That wins {yard.prize} cash", yard.prize, True

    def _thing_lock(self, key: str, body: Body, cash: int) -> str | None:
        thing = THINGS[key]
        if key in self.things:
            return "is yours already"
        if wait := _wait(thing.arrives_on, body):
            return f"arrives {wait}"
        return None if cash >= thing.price else f"needs {thing.price} cash; you have {cash}"

    def _trick_lock(self, key: str, body: Body) -> str | None:
        if key in self.tricks:
            return None
        if body.stamina < (needed := TRICKS[key].stamina):
            return f"needs {needed} stamina; it has {body.stamina}"
        if self.lesson_on == body.age // DAY:
            return f"can be learnt {_wait(self.lesson_on + 1, body)}: one lesson a day"
        return None

    def _tip(self, key: str, body: Body) -> int:
        return 0 if self.tricks.get(key) == body.age // DAY else TRICKS[key].tip

    def view(self, body: Body, cash: int) -> Map:
        things: list[Map] = [
            {
                "id": key,
                "name": thing.name,
                "price": thing.price,
                "owned": key in self.things,
                "lock": self._thing_lock(key, body, cash),
            }
            for key, thing in THINGS.items()
        ]
        tricks: list[Map] = [
            {
                "id": key,
                "name": trick.name,
                "known": key in self.tricks,
                "tip": self._tip(key, body),
                "lock": self._trick_lock(key, body),
            }
            for key, trick in TRICKS.items()
        ]
        number = self.next_yard(body)
        notes = {
            "shop": _shop_note(things),
            "tricks": _tricks_note(tricks),
            "yard": self._yard_note(number, body),
        }
        return {
            "things": things,
            "tricks": tricks,
            "yard": {"number": number, "name": COURSE[number - 1].name, "cleared": self.cleared},
            "daily": {"day": self.daily_day, "best": self.daily_best},
            "notes": {page: note for page, (note, _) in notes.items()},
            "new": [page for page, (_, is_new) in notes.items() if is_new],
        }

    def _yard_note(self, number: int, body: Body) -> tuple[str, bool]:
        if number > self.cleared:
            prize = COURSE[number - 1].prize
            return f"Yard {number} of {len(COURSE)}: clear it for {prize} cash", True
        if number == len(COURSE):
            return "Every yard is cleared", False
        return f"Cleared. The next opens {_wait(COURSE[number].opens_on, body)}", False

    @classmethod
    def from_view(cls, view: Map, body: Body) -> "Garden":
        today = body.age // DAY
        known = [trick for trick in view["tricks"] if trick["known"]]
        has_learnt = any("lesson" in (trick["lock"] or "") for trick in view["tricks"])
        return cls(
            [thing["id"] for thing in view["things"] if thing["owned"]],
            {trick["id"]: today - bool(trick["tip"]) for trick in known},
            today if has_learnt else -1,
            view["yard"]["cleared"],
            view["daily"]["day"],
            view["daily"]["best"],
        )


def _wait(day: int, body: Body) -> str | None:
    """How long until the pet is that many days old, in its own time."""
    hours = day * 24 - body.age * 24 // DAY
    if hours <= 0:
        return None
    return f"in {hours} h" if hours <= 24 else f"in {-(-hours // 24)} days"


def _shop_note(things: list[Map]) -> tuple[str, bool]:
    if (thing := next((thing for thing in things if not thing["owned"]), None)) is None:
        return "It has everything", False
    return f"{thing['name']} {thing['lock'] or 'is for sale'}", not thing["lock"]


def _tricks_note(tricks: list[Map]) -> tuple[str, bool]:
    unknown = [trick for trick in tricks if not trick["known"]]
    if unknown and not unknown[0]["lock"]:
        return f"Ready to learn: {unknown[0]['name']}", True
    if tips := sum(trick["tip"] for trick in tricks if trick["known"]):
        return f"Today's show earns {tips} cash", False
    return (f"{unknown[0]['name']} {unknown[0]['lock']}" if unknown else "It knows them all"), False
