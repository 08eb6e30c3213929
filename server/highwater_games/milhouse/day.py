"""The rules of one day: how the town is laid out, and what happens in a step."""

from typing import Any, Self

import attrs

from highwater_games.botkit.house import Move, walk_to_nearest_target
from highwater_games.directions import DIRECTIONS, Direction, either, read_direction
from highwater_games.encoder import Encoder
from highwater_games.errors import IllegalAction
from highwater_games.game import Game, GameTypes, Traits
from highwater_games.grid import Grid
from highwater_games.milhouse import bots
from highwater_games.milhouse.options import Options
from highwater_games.milhouse.presets import PRESETS
from highwater_games.milhouse.story import REFUSALS, THANKS, THREATS, Story
from highwater_games.milhouse.town import BULLY, EMPTY, HOUSE, PHANTOM, TREE, VILLAIN, Town
from highwater_games.milhouse.views import View
from highwater_games.preset import Preset
from highwater_games.report import Report
from highwater_games.result import Outcome, Result
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView
from highwater_protocol.values import Map

ENDINGS: dict[str, tuple[str, Outcome]] = {
    "murdered": ("{} was murdered by a pair of phantom pants.", "loss"),
    "beaten": ("{} was beaten to death by bullies.", "loss"),
    "eaten": ("{} was eaten by a tree.", "loss"),
    "out_of_pants": ("{} ran out of pants and went home.", "win"),
    "out_of_steps": ("Night fell, and {} was still walking.", "win"),
}
"""Each reason's sentence, and what it means for a player who drives."""


@attrs.define(eq=False, slots=False)
class Milhouse(Game[Options]):
    name = "milhouse"
    title = "Milhouse"
    summary = "A tailor trades high-water pants, meets bullies and flees pants that came alive."
    options_type = Options
    reports_changes = True

    options: Options
    rng: Rng
    town: Town
    houses: list[int]
    stocked: dict[int, int]
    """The cells of the houses that still have their pair, each with its index in `houses`."""
    gang: list[tuple[str, int]]
    """Each member's name and power."""
    phantoms: list[int | None]
    """The cells of those that have come into town; None for one that a bully has put on."""
    at: int
    money: int
    health: int
    pants: int
    step: int
    story: Story

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(View, Direction)

    @classmethod
    def traits(cls, options: Options) -> Traits:
        return Traits(seats=1) if options.driven else Traits(seats=0, timing="simulation")

    @classmethod
    def start(cls, options: Options, rng: Rng) -> Self:
        town = Town.walled(options.size)
        houses = town.build_houses(options.houses, rng)
        for letter in BULLY * options.bullies + TREE * options.trees:
            town.scatter(letter, rng)
        at = town.scatter(options.symbol, rng)
        money = rng.between(options.money_min, options.money_max)
        names = options.bully_names
        gang = [
            (names[member % len(names)], rng.between(options.power_min, options.power_max))
            for member in range(options.gang)
        ]
        game = cls(
            options,
            rng,
            town,
            houses,
            stocked={cell: index for index, cell in enumerate(houses)},
            gang=gang,
            phantoms=[],
            at=at,
            money=money,
            health=options.health,
            pants=options.pants,
            step=0,
            story=Story(history=[(0, money, options.health)]),
        )
        game.turn = 0 if options.driven else None
        game.warnings = options.warnings()
        return game

    @classmethod
    def offered_presets(cls) -> tuple[Preset, ...]:
        return PRESETS

    @classmethod
    def house_bots(cls) -> dict[str, Move]:
        return {"greedy": walk_to_nearest_target, "expert": bots.expert}

    @classmethod
    def options_for_bots(cls) -> Map:
        return {"driven": True}

    @classmethod
    def read_grid(cls, seen: SeatView) -> Grid:
        return bots.grid_of(seen)

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder:
        from highwater_games.milhouse.encoder import encoder_for

        return encoder_for(options)

    def legal(self) -> list[str]:
        """The ways that are free. Boxed in, he may try any way, and stays where he is."""
        ways = zip(DIRECTIONS, self.town.around[self.at], strict=True)
        return [way for way, cell in ways if self.town.cells[cell] == EMPTY] or list(DIRECTIONS)

    def act(self, seat: int, action: Any, report: Report) -> None:
        if not self.options.driven:
            raise IllegalAction("he walks by himself unless the option driven is set")
        way = read_direction(action)
        if way not in self.legal():
            raise IllegalAction(f"the way {way} is blocked: go {either(self.legal())}")
        cell = self.town.around[self.at][DIRECTIONS.index(way)]
        self._take_step(cell if self.town.cells[cell] == EMPTY else self.at, report)

    def tick(self, report: Report) -> None:
        free = self.town.empty_around(self.at)
        self._take_step(self.rng.choice(free) if free else self.at, report)

    def _take_step(self, cell: int, report: Report) -> None:
        """Each phase of a step returns the reason that the day has ended, if it has."""
        self.step += 1
        cells = self.town.cells
        if report.heard:
            report.set(("step",), self.step)
        self._move(cell, report)
        # Most steps pass nobody, so the neighbours are read once to skip phases.
        up, down, left, right = self.town.around[cell]
        beside = (cells[up], cells[down], cells[left], cells[right])
        ending = (
            (HOUSE in beside and self._trade(report))
            or ((BULLY in beside or VILLAIN in beside) and self._meet_bullies(report))
            or (self.options.trees and self._pass_trees(report))
            or (self.phantoms and self._stir_phantoms(report))
            or (self.step >= self.options.max_steps and "out_of_steps")
        )
        if ending:
            self._end(ending)

    def _end(self, reason: str) -> None:
        text, outcome = ENDINGS[reason]
        outcomes = [outcome] if self.options.driven else []
        self.result = Result(reason, text.format(self.options.name), self.scores(), outcomes)
        self.turn = None

    def _move(self, cell: int, report: Report) -> None:
        cells, left = self.town.cells, self.at
        cells[left] = EMPTY
        cells[cell] = self.options.symbol
        self.at = cell
        if report.heard and cell != left:
            self.town.show(report, left, cell)
            report.set(("tailor", "pos"), self.town.pos(cell))

    def _trade(self, report: Report) -> str | None:
        for cell in self.town.around[self.at]:
            if cell not in self.stocked:
                continue
            if not self.rng.chance(self.options.trade_chance):
                says = self._remark(REFUSALS, cell)
                self._tell("decline", "A house declines", cell, report, says)
                continue
            report.set(("houses", self.stocked.pop(cell), "has_pants"), False)
            price = self.options.trade_price
            self._change(report, money=price, pants=-1)
            text = f"A house trades for ${price}"
            self._tell("trade", text, cell, report, self._remark(THANKS, cell), money=price)
            if not self.pants:
                return "out_of_pants"
        return None

    def _meet_bullies(self, report: Report) -> str | None:
        cells = self.town.cells
        for cell in self.town.around[self.at]:
            letter = cells[cell]
            if letter != BULLY and letter != VILLAIN:
                continue
            bully, power = self.rng.choice(self.gang)
            if letter == VILLAIN:
                damage = self.options.punch_damage * self.options.villain_factor
                return self._punch(f"{bully} the villain", power, damage, cell, report)
            if self.rng.chance(self.options.punch_chance):
                return self._punch(bully, power, self.options.punch_damage, cell, report)
            taunt = self.rng.choice(self.options.taunts)
            self._tell("taunt", f"{bully} lets him go", cell, report, taunt)
        return None

    def _punch(self, bully: str, power: int, damage: int, cell: int, report: Report) -> str | None:
        taken, stood = self.money * power // 100, self.town.pos(self.at)
        damage = min(damage, self.health)
        self._change(report, money=-taken, health=-damage, pants=-1)
        self._move(self.town.random_empty(self.rng), report)
        text = f"{bully} punches {self.options.name} and takes ${taken}"
        says = self._remark(THREATS, cell)
        self._tell("punch", text, cell, report, says, money=-taken, health=-damage, stood=stood)
        if len(self.phantoms) < self.options.phantoms:
            arrival = self.town.random_empty(self.rng)
            self.phantoms.append(None)
            self._put_phantom(len(self.phantoms) - 1, arrival, report)
            self._tell("phantom", "The pants he dropped come alive", arrival, report, "Try us on!")
        if not self.health:
            return "beaten"
        return None if self.pants else "out_of_pants"

    def _pass_trees(self, report: Report) -> str | None:
        for cell in self.town.around[self.at]:
            if self.town.cells[cell] == TREE and self.rng.chance(self.options.tree_chance):
                self._change(report, health=-self.health)
                self._tell("tree", "A tree wakes up hungry", cell, report, "Crunch.")
                return "eaten"
        return None

    def _stir_phantoms(self, report: Report) -> str | None:
        rng, chance = self.rng, self.options.phantom_chance
        for cell in self.phantoms:
            if cell is None or not rng.chance(chance):
                continue
            if cell in self.town.around[self.at]:
                self._change(report, health=-self.health)
                text = f"The phantom pants catch {self.options.name}"
                self._tell("murder", text, cell, report, "One size fits all!")
                return "murdered"
            if ways := self.town.empty_towards(cell, self.at):
                index, cell = self.phantoms.index(cell), rng.choice(ways)
                self._put_phantom(index, cell, report)
                if self.options.villains:
                    self._dress_a_bully(index, cell, report)
        return None

    def _dress_a_bully(self, phantom: int, cell: int, report: Report) -> None:
        for near in self.town.around[cell]:
            if self.town.cells[near] == BULLY:
                self._put_phantom(phantom, None, report)
                self.town.cells[near] = VILLAIN
                self.town.show(report, near)
                text = "A bully puts on the phantom pants and becomes a villain"
                self._tell("villain", text, near, report, "A perfect fit!")
                return

    def _put_phantom(self, index: int, cell: int | None, report: Report) -> None:
        if (left := self.phantoms[index]) is not None:
            self.town.cells[left] = EMPTY
        if cell is not None:
            self.town.cells[cell] = PHANTOM
        self.phantoms[index] = cell
        if report.heard:
            self.town.show(report, *(each for each in (left, cell) if each is not None))
            report.set(("phantoms", index), self._phantom_view(cell))

    def _change(self, report: Report, *, money: int = 0, health: int = 0, pants: int = 0) -> None:
        self.money += money
        self.health += health
        self.pants += pants
        self.story.record(self.step, self.money, self.health, report)
        if report.heard:
            report.set(("tailor",), self._tailor_view())

    def _remark(self, remarks: tuple[str, ...], cell: int) -> str:
        return remarks[(self.step + cell) % len(remarks)]

    def _tell(
        self, kind: str, text: str, cell: int, report: Report, says: str, **details: Any
    ) -> None:
        text = f'{text}: "{says}"'
        self.story.tell(self.step, kind, text, report)
        if report.heard:
            report.event(kind, text, at=self.town.pos(cell), says=says, **details)

    def scores(self) -> list[int]:
        return [self.money] if self.options.driven else []

    def study_figures(self) -> dict[str, int]:
        return {"money": self.money, "steps": self.step, "pants": self.pants, "health": self.health}

    def view(self) -> Map:
        return {
            "town": self.town.rows(),
            "houses": [
                {"pos": self.town.pos(cell), "has_pants": cell in self.stocked}
                for cell in self.houses
            ],
            "step": self.step,
            "tailor": self._tailor_view(),
            "gang": [{"name": name, "power": power} for name, power in self.gang],
            "phantoms": [self._phantom_view(cell) for cell in self.phantoms],
            **self.story.view(),
        }

    def _tailor_view(self) -> Map:
        return {
            "pos": self.town.pos(self.at),
            "money": self.money,
            "health": self.health,
            "pants": self.pants,
            "alive": self.health > 0,
        }

    def _phantom_view(self, cell: int | None) -> Map:
        return {"pos": None if cell is None else self.town.pos(cell)}

    def dump(self) -> Map:
        return self.view()  # nothing is hidden but the random numbers, which the caller keeps

    @classmethod
    def load(cls, options: Options, rng: Rng, dumped: Map) -> Self:
        town, tailor = Town.from_rows(dumped["town"]), dumped["tailor"]
        houses = [town.cell(house["pos"]) for house in dumped["houses"]]
        return cls(
            options,
            rng,
            town,
            houses,
            stocked={
                houses[i]: i for i, house in enumerate(dumped["houses"]) if house["has_pants"]
            },
            gang=[(member["name"], member["power"]) for member in dumped["gang"]],
            phantoms=[each["pos"] and town.cell(each["pos"]) for each in dumped["phantoms"]],
            at=town.cell(tailor["pos"]),
            money=tailor["money"],
            health=tailor["health"],
            pants=tailor["pants"],
            step=dumped["step"],
            story=Story.from_view(dumped),
        )

    @classmethod
    def from_view(cls, options: Options, view: Map, turn: int | None, rng: Rng) -> Self:
        game = cls.load(options, rng, view)
        game.turn = turn
        return game
