"""The pet as a game: who may do what, when, and what comes of it."""

from typing import Any, Self

import attrs

from highwater_games.botkit.house import Move
from highwater_games.errors import IllegalAction
from highwater_games.game import DailyScore, Game, GameTypes, Traits
from highwater_games.grid import Grid
from highwater_games.pet import bots, words, yards
from highwater_games.pet.actions import action_type, read_action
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
from highwater_games.pet.garden import Garden
from highwater_games.pet.guessing import STAMINA_COST, Guessing
from highwater_games.pet.options import MOST_CARERS, PetOptions
from highwater_games.pet.permissions import OWNER, OWNER_ONLY, refusal_of
from highwater_games.pet.views import View
from highwater_games.report import SILENT, Report
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView
from highwater_protocol.values import Map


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
    garden: Garden | None = None
    """None until a keeper opens it. Until then, the view and the dump have no such key."""

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(View, action_type())

    @classmethod
    def traits(cls, options: PetOptions) -> Traits:
        return Traits(
            seats=1,
            spare_seats=options.carers,
            most_guests=MOST_CARERS,
            timing="lasting",
            owned=True,
        )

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
        """A pet that is left asleep dies of it. Watching over it is the owner's job."""
        return {"do": "wake"} if seen.view["sleep"] and seen.seat == OWNER else None

    # The room

    def expect_seats(self, count: int) -> None:
        self.diary.widen(count, self._figures())

    def begin_daily(self, seat: int, day: str, rng: Rng, report: Report) -> None:
        if refusal := self._refusal("yard"):
            raise IllegalAction(refusal)
        self._play(yards.daily_round(day, rng))
        self.diary.mark(seat, self._figures())

    def daily_score(self) -> DailyScore | None:
        if self.garden is None or self.garden.daily_day is None:
            return None
        return DailyScore(self.garden.daily_day, self.garden.daily_best, self.options.name)

    # Actions

    def act(self, seat: int, action: Any, report: Report) -> None:
        do, argument = read_action(action)
        if seat != OWNER and do in OWNER_ONLY:
            raise IllegalAction("only the owner may " + OWNER_ONLY[do].format(self.options.name))
        if refusal := self._refusal(do):
            raise IllegalAction(refusal)
        before = self.body.conditions()
        self._perform(do, argument, "" if seat == OWNER else " with a carer", report)
        for condition in self.body.conditions():
            if condition not in before and do != "confirm":
                self._note(condition, words.BEGINNINGS[condition], report)
        self.diary.mark(seat, self._figures())

    def _refusal(self, do: str) -> str | None:
        name, has_garden = self.options.name, self.garden is not None
        return refusal_of(do, name, self.activity, self.body, has_garden=has_garden)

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
                self._play(Fetch.start(self.rng))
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
            case "garden":
                self.garden = Garden()
                self._note("garden", f"found a gate{company}, and a garden behind it", report)
            case _:
                self._use_garden(do, argument, company, report)

    def _use_garden(self, do: str, key: str, company: str, report: Report) -> None:
        assert self.garden
        if do == "shop":
            thing = self.garden.buy(key, self.body, self.cash)
            self.cash -= thing.price
            text = f"got the {thing.name.lower()}{company}, {thing.delight}"
            self._note("bought", text, report, thing=key)
        elif do == "trick":
            is_new = key not in self.garden.tricks
            text, tip = self.garden.perform(key, self.body)
            self.cash += tip
            if is_new:
                self._note("learnt", text, report, trick=key)
            else:  # a daily show would push all else out of the diary
                report.event("trick", f"{self.options.name} {text}.", trick=key)
        else:
            self._play(yards.course_round(self.garden.next_yard(self.body), self.rng))

    def _play(self, fetch: Fetch) -> None:
        self.body.fullness -= FULLNESS_COST
        self.fetch = fetch

    def _be_born(self, report: Report) -> None:
        seats = max(1 + self.options.carers, len(self.diary.marks))
        self.body, self.diary, self.garden = Body(), Diary([], []), None
        self.cash, self.high_score, self.confirming = 0, 0, False
        self._note("born", f"the {self.options.species} was born", report)
        self.diary.widen(seats, self._figures())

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
        if self.fetch and self.garden and self.fetch.name:
            text, prize, record = self.garden.settle(self.fetch)
            self.cash += prize
            self.body.gain(stamina=self.fetch.points)
            kind = "daily" if self.fetch.day else "yard"
            self._note(kind, text, report, points=self.fetch.points, record=record)
        elif self.fetch:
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
            "foods": [food.view(self.cash, body) for food in FOODS],
            "sleep": self._sleep_view(),
            "fetch": self.fetch and self.fetch.view(),
            "guess": self.guessing and self.guessing.view(),
            "menu": [self._menu_entry(do) for do in words.LABELS],
            **self.diary.view(name, figures),
            **({"garden": self.garden.view(body, self.cash)} if self.garden else {}),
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
            "owner_only": do in OWNER_ONLY,
            "refusal": None if do == "about" else self._refusal(do),
        }

    def dump(self) -> Map:
        left_out = ["options", "rng", *([] if self.garden else ["garden"])]
        dumped = attrs.asdict(self, filter=attrs.filters.exclude(*left_out))
        return dumped | {"fetch": self.fetch and self.fetch.view()}

    @classmethod
    def load(cls, options: PetOptions, rng: Rng, dumped: Map) -> Self:
        parts = {"body": Body, "diary": Diary, "fetch": Fetch, "guessing": Guessing}
        built = {key: dumped[key] and part(**dumped[key]) for key, part in parts.items()}
        built["garden"] = Garden(**dumped["garden"]) if "garden" in dumped else None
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
            Garden.from_view(view["garden"], body) if "garden" in view else None,
        )
