"""The pet as a game: who may do what, when, and what comes of it."""

from typing import Any, Literal, Self

import attrs

from highwater_games.botkit.house import Move
from highwater_games.errors import IllegalAction
from highwater_games.game import Game, Traits
from highwater_games.grid import Grid
from highwater_games.pet import bots, words
from highwater_games.pet.actions import read_action
from highwater_games.pet.body import (
    HOUR,
    MAX_FULLNESS,
    MAX_LIFE,
    MAX_STAMINA,
    SECOND,
    SLEEP_LIMIT,
    SLEEP_WARNING,
    Body,
)
from highwater_games.pet.diary import Diary
from highwater_games.pet.fetch import FULLNESS_COST, TREAT_CASH, Fetch
from highwater_games.pet.foods import FOODS, Food
from highwater_games.pet.guessing import STAMINA_COST, Guessing
from highwater_games.report import SILENT, Report
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView
from highwater_protocol.shapes import spec
from highwater_protocol.values import Map, check_line

OWNER = 0
_NAME_LENGTH = 32
_OWNER_ONLY = {"sleep": "put {} to sleep", "destruct": "destroy {}", "confirm": "destroy {}"}
_ALLOWED = {
    "awake": ("buy", "sleep", "fetch", "guessing", "destruct"),
    "asleep": ("wake", "destruct"),
    "fetch": ("step", "stop"),
    "guessing": ("guess", "stop"),
    "confirming": ("confirm", "stop"),
    "dead": ("destruct",),
}
# Why any other action is refused: keyed by activity, or by action for an idle pet.
_REFUSALS = {
    "asleep": "is asleep, and can only be woken or self-destructed",
    "fetch": "is playing fetch; take a step, or stop the game",
    "guessing": "is waiting for a guess; make one, or stop the game",
    "confirming": "is about to self-destruct; confirm that, or stop it",
    "dead": "is dead; self-destruct to start a new pet",
    "wake": "is awake already",
    "step": "is not playing fetch; start a round first",
    "guess": "is not thinking of a number; start the guessing game first",
    "confirm": "is not about to self-destruct; ask for that first",
    "stop": "is not doing anything that can be stopped",
}


@attrs.frozen
class PetOptions:
    name: str = spec("The pet's name", default="Pip", length=(1, _NAME_LENGTH), cosmetic=True)
    species: Literal["cat", "dog", "rabbit", "dragon"] = spec(
        "What it looks like", default="cat", cosmetic=True
    )
    speed: int = spec("Multiplies every rate", default=1, between=(1, 100))
    carers: int = spec("Seats for friends who help; needs a password", default=0, between=(0, 3))

    def __attrs_post_init__(self) -> None:
        check_line("options.name", self.name, _NAME_LENGTH)


@attrs.define(slots=False)
class Pet(Game[PetOptions]):
    name = "pet"
    title = "Virtual pet"
    summary = "Feed it, play with it, and come back soon: it lives on while you are away."
    options_type = PetOptions

    options: PetOptions
    rng: Rng
    body: Body
    diary: Diary
    cash: int = 0
    high_score: int = 0
    confirming: bool = False
    fetch: Fetch | None = None
    guessing: Guessing | None = None

    @classmethod
    def traits(cls, options: PetOptions) -> Traits:
        return Traits(seats=1, spare_seats=options.carers, timing="lasting", owned=True)

    @classmethod
    def start(cls, options: PetOptions, rng: Rng) -> Self:
        pet = cls(options, rng, Body(), Diary([], []))
        pet._be_born(SILENT)
        return pet

    @property
    def activity(self) -> str:
        """Asking to self-destruct comes first, but neither wakes the pet nor revives it."""
        if self.confirming:
            return "confirming"
        if self.body.mood in ("dead", "asleep"):
            return self.body.mood
        return "fetch" if self.fetch else "guessing" if self.guessing else "awake"

    def scores(self) -> list[int]:
        return [self.high_score]

    # Bots

    @classmethod
    def house_bots(cls) -> dict[str, Move]:
        return {"greedy": bots.feed, "expert": bots.expert}

    @classmethod
    def read_grid(cls, seen: SeatView) -> Grid | None:
        return bots.grid_of(seen)

    @classmethod
    def possible_actions(cls, seen: SeatView) -> list[Map]:
        return bots.possible_actions(seen, super().possible_actions(seen))

    @classmethod
    def leaving_action(cls, seen: SeatView) -> Map | None:
        """A pet that is left asleep dies of it."""
        return {"do": "wake"} if seen.view["sleep"] else None

    # Actions

    def act(self, seat: int, action: Any, report: Report) -> None:
        do, argument = read_action(action)
        if seat != OWNER and do in _OWNER_ONLY:
            raise IllegalAction("only the owner may " + _OWNER_ONLY[do].format(self.options.name))
        if refusal := self._refusal(do):
            raise IllegalAction(refusal)
        before = self.body.conditions()
        self._perform(do, argument, "" if seat == OWNER else " with a carer", report)
        for condition in self.body.conditions():
            if condition not in before and do != "confirm":
                self._note(condition, words.BEGINNINGS[condition], report)
        self.diary.mark(seat, self._figures())

    def _refusal(self, do: str) -> str | None:
        """Why nobody, not even the owner, may do this now, or None if it is allowed."""
        name, body, activity = self.options.name, self.body, self.activity
        if do == "wake" and body.slept is not None:
            return None  # even while a question is open, or the pet could starve in its sleep
        if do not in _ALLOWED[activity]:
            return f"{name} {_REFUSALS[do if activity == 'awake' else activity]}"
        if do == "fetch" and body.fullness < FULLNESS_COST:
            return f"fetch needs {FULLNESS_COST} fullness; {name} has {body.fullness}"
        if do == "guessing" and body.stamina < STAMINA_COST:
            return f"guessing needs {STAMINA_COST} stamina; {name} has {body.stamina}"
        return None

    def _perform(self, do: str, argument: Any, company: str, report: Report) -> None:
        match do:
            case "buy":
                self._eat(FOODS[argument - 1], company, report)
            case "sleep":
                self.body.fall_asleep()
                self._note("sleep", "lay down to sleep", report)
            case "wake":
                self.body.slept, self.confirming = None, False
                self._note("wake", f"woke up{company}, at {self.body.stamina} stamina", report)
            case "fetch":
                self.body.fullness -= FULLNESS_COST
                self.fetch = Fetch.start(self.rng)
            case "step":
                self._step(argument, company, report)
            case "guessing":
                self.body.stamina -= STAMINA_COST
                self.guessing = Guessing.start(self.rng)
            case "guess":
                self._guess(argument, company, report)
            case "destruct":
                self.confirming = True
            case "confirm":
                report.event("self_destructed", f"{self.options.name} self-destructed.")
                self._be_born(report)
            case "stop":
                self._stop(company, report)

    def _be_born(self, report: Report) -> None:
        self.body, self.diary = Body(), Diary([], [])
        self.cash, self.high_score, self.confirming = 0, 0, False
        self._note("born", f"the {self.options.species} was born", report)
        self.diary.open(1 + self.options.carers, self._figures())

    def _eat(self, food: Food, company: str, report: Report) -> None:
        if lock := food.lock(self.cash):
            raise IllegalAction(f"the {food.name.lower()} {lock}")
        self.cash -= food.price
        self.body.gain(life=food.life, stamina=food.stamina, fullness=food.fullness)
        text = f"ate the {food.name.lower()}{company}"
        self._note("ate", text, report, food=FOODS.index(food) + 1)

    def _step(self, direction: str, company: str, report: Report) -> None:
        assert self.fetch
        if self.fetch.step(direction):
            self.cash += TREAT_CASH
        if self.fetch.over:
            self._stop(company, report)

    def _guess(self, number: int, company: str, report: Report) -> None:
        assert self.guessing
        self.guessing.tried.append(number)
        if self.guessing.prize or not self.guessing.tries_left:
            self._stop(company, report)

    def _stop(self, company: str, report: Report) -> None:
        """End whichever round or question is open, and pay what it has earned."""
        if self.fetch:
            points, record = self.fetch.points, self.fetch.points > self.high_score
            self.body.gain(stamina=points)
            self.high_score = max(self.high_score, points)
            text = f"played fetch{company}: {points} points{', a new high score' * record}"
            self._note("fetched", text, report, points=points, record=record)
        elif self.guessing:
            secret, prize = self.guessing.secret, self.guessing.prize
            self.cash += prize
            outcome = f"Right! That wins {prize} cash" if prize else "Better luck next time"
            text = f"was thinking of {secret}{company and ', for a carer'}. {outcome}"
            self._note("guessed", text, report, number=secret, prize=prize)
        self.fetch, self.guessing, self.confirming = None, None, False

    def _note(self, kind: str, what: str, report: Report, **details: Any) -> None:
        text = f"{self.options.name} {what}."
        self.diary.write(self.body.age // HOUR, kind, text)
        report.event(kind, text, **details)

    # Time

    def age(self, ms: int, report: Report) -> None:
        for condition in self.body.live(max(ms, 0) * self.options.speed):
            self._note(condition, words.BEGINNINGS[condition], report)
            if self.body.cause:
                self.fetch, self.guessing, self.confirming = None, None, False

    def changes_in_ms(self) -> int | None:
        if self.body.cause:
            return None
        due = self._real_ms(self.body.next_change())
        if self.body.slept is None:
            return due
        countdown = (self._real_ms(SLEEP_LIMIT - self.body.slept) - 1) % SECOND + 1
        return min(due, countdown)

    def dormant_ms(self) -> int:
        return self.body.dead_for // self.options.speed

    def _real_ms(self, pet_time: int) -> int:
        return -(-pet_time // self.options.speed)

    # Views and storage

    def view(self) -> Map:
        name, body, figures = self.options.name, self.body, self._figures()
        return {
            **figures,
            "name": name,
            "species": self.options.species,
            "stage": body.stage,
            "activity": self.activity,
            "mood": body.mood,
            "feeling": f"{name} {words.feeling(body)}.",
            "cause": body.cause,
            "high_score": self.high_score,
            "maximum": {"life": MAX_LIFE, "stamina": MAX_STAMINA, "fullness": MAX_FULLNESS},
            "foods": [food.view(self.cash) for food in FOODS],
            "sleep": self._sleep_view(),
            "fetch": self.fetch and self.fetch.view(),
            "guess": self.guessing and self.guessing.view(),
            "menu": [self._menu_entry(do) for do in words.LABELS],
            **self.diary.view(name, figures),
        }

    def _figures(self) -> Map:
        return {
            "age_h": self.body.age // HOUR,
            "life": self.body.life,
            "stamina": self.body.stamina,
            "fullness": self.body.fullness,
            "cash": self.cash,
        }

    def _sleep_view(self) -> Map | None:
        """The server counts down in real seconds, so that no client's clock can matter."""
        if self.body.slept is None:
            return None
        left_ms = self._real_ms(SLEEP_LIMIT - self.body.slept)
        return {"left_s": -(-left_ms // SECOND), "warning": self.body.oversleeping}

    def _menu_entry(self, do: str) -> Map:
        return {
            "do": do,
            "label": words.LABELS[do],
            "help": words.menu_help(self.options.speed)[do],
            "owner_only": do in _OWNER_ONLY,
            "refusal": None if do == "about" else self._refusal(do),
        }

    def dump(self) -> Map:
        kept = attrs.filters.exclude("options", "rng")
        return attrs.asdict(self, filter=kept)

    @classmethod
    def load(cls, options: PetOptions, rng: Rng, dumped: Map) -> Self:
        parts = {"body": Body, "diary": Diary, "fetch": Fetch, "guessing": Guessing}
        built = {key: dumped[key] and part(**dumped[key]) for key, part in parts.items()}
        return cls(options, rng, **(dumped | built))

    @classmethod
    def from_view(cls, options: PetOptions, view: Map, turn: int | None, rng: Rng) -> Self:
        body = Body(view["life"], view["stamina"], view["fullness"], view["age_h"] * HOUR)
        body.cause = view["cause"]
        if sleep := view["sleep"]:
            at_least = SLEEP_WARNING if sleep["warning"] else 0
            body.slept = max(SLEEP_LIMIT - sleep["left_s"] * SECOND * options.speed, at_least)
        return cls(
            options,
            rng,
            body,
            Diary.from_view(view),
            view["cash"],
            view["high_score"],
            view["activity"] == "confirming",
            view["fetch"] and Fetch.from_view(view["fetch"]),
            view["guess"] and Guessing.from_view(view["guess"], rng),
        )
