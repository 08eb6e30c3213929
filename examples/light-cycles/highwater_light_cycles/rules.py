"""Everyone picks a direction in secret, all move at once, and each leaves a wall behind."""

from collections.abc import Callable
from typing import Any, Literal, Self, TypeAlias

import attrs

from highwater_games import (
    ClockSetting,
    Encoder,
    Game,
    GameTypes,
    IllegalAction,
    Preset,
    Report,
    Result,
    Rng,
    SeatView,
    Traits,
    spec,
)
from highwater_light_cycles import bots
from highwater_light_cycles.arena import BEHIND, STEPS, Map, ahead, starts


@attrs.frozen
class Options:
    players: int = spec("Cycles in the arena", default=2, between=(2, 8))
    rows: int = spec("The arena's height", default=16, between=(10, 20))
    cols: int = spec("The arena's width", default=20, between=(10, 26))
    cruise_ms: int = spec(
        "A person's client rides straight on after this long. At 0 it waits for a key",
        default=0,
        between=(0, 2000),
    )


Direction: TypeAlias = Literal["up", "right", "down", "left"]


@attrs.frozen
class Cycle:
    trail: list[tuple[int, int]] = spec("Its cells as row and column, ending at its head")
    heading: Direction = spec("The way that it last went")
    out: int | None = spec("The step on which it crashed or left")


@attrs.frozen
class View:
    step: int = spec("The steps taken")
    cycles: list[Cycle] = spec("By seat")


@attrs.define
class LightCycles(Game[Options]):
    name = "light-cycles"
    title = "Light cycles"
    summary = "Everyone moves at once and leaves a wall of light. The last one riding wins."
    options_type = Options

    options: Options
    rng: Rng
    cycles: list[Map]
    """Each has a `trail` that ends at its head, a `heading`, and `out`: the step it ended on."""
    sealed: list[str | None]
    """The directions chosen for this step. They are in `dump`, and never in `view`."""
    step: int = 0

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(view=View, action=Direction)

    @classmethod
    def traits(cls, options: Options) -> Traits:
        return Traits(seats=options.players, clock=ClockSetting(move_s=2, bank_s=60))

    @classmethod
    def offered_presets(cls) -> list[Preset]:
        large = {"rows": 20, "cols": 26, "cruise_ms": 280}
        return [
            Preset("duel", "Duel", {"cruise_ms": 220}),
            Preset("four", "Four riders", large | {"players": 4}),
            Preset("eight", "Eight riders", large | {"players": 8}),
            Preset("slow", "Step by step", {"rows": 10, "cols": 10}, clock=None),
        ]

    @classmethod
    def start(cls, options: Options, rng: Rng) -> Self:
        places, first = starts(options.rows, options.cols, rng.between(1, 3)), rng.below(8)
        taken = [places[(first + s * 8 // options.players) % 8] for s in range(options.players)]
        cycles = [{"trail": [list(cell)], "heading": way, "out": None} for cell, way in taken]
        return cls(options, rng, cycles, [None] * options.players)

    def view(self) -> Map:
        return {"step": self.step, "cycles": _copied(self.cycles)}

    def scores(self) -> list[int]:
        return [len(cycle["trail"]) - 1 for cycle in self.cycles]

    def waiting_for(self) -> list[int]:
        return [seat for seat in self._riding() if self.sealed[seat] is None]

    def legal_for(self, seat: int) -> list[str]:
        return [way for way in STEPS if way != BEHIND[self.cycles[seat]["heading"]]]

    def act(self, seat: int, action: Any, report: Report) -> None:
        if action not in self.legal_for(seat):
            raise IllegalAction(f"the way must be one of {', '.join(self.legal_for(seat))}")
        self.sealed[seat] = action
        self._advance(report)

    def drop_out(self, seat: int, report: Report) -> bool:
        if seat in self._riding():
            self.cycles[seat]["out"], self.sealed[seat] = self.step, None
            self._advance(report)
        return True

    def _riding(self) -> list[int]:
        return [seat for seat, cycle in enumerate(self.cycles) if cycle["out"] is None]

    def _advance(self, report: Report) -> None:
        if len(self._riding()) > 1 and not self.waiting_for():
            self._move_all(report)
        if len(self._riding()) <= 1:
            lasted = [self.step + 1 if c["out"] is None else c["out"] for c in self.cycles]
            text = "One cycle is left." if self._riding() else "The last cycles crashed together."
            self.result = Result.on_ranks("last_riding", text, self.scores(), [-n for n in lasted])

    def _move_all(self, report: Report) -> None:
        ways = {seat: way for seat, way in enumerate(self.sealed) if way}
        goals = {seat: ahead(self.cycles[seat]["trail"][-1], way) for seat, way in ways.items()}
        walls = {(row, col) for cycle in self.cycles for row, col in cycle["trail"]}
        self.step, self.sealed = self.step + 1, [None] * len(self.sealed)
        for seat, (row, col) in goals.items():
            cycle = self.cycles[seat]
            cycle["heading"] = ways[seat]
            is_inside = 0 <= row < self.options.rows and 0 <= col < self.options.cols
            is_alone = list(goals.values()).count((row, col)) == 1
            if is_inside and is_alone and (row, col) not in walls:
                cycle["trail"].append([row, col])
            else:
                cycle["out"] = self.step
                report.event("crash", f"Cycle {seat + 1} crashes.", seat=seat)

    def dump(self) -> Map:
        return self.view() | {"sealed": self.sealed.copy()}

    @classmethod
    def load(cls, options: Options, rng: Rng, dumped: Map) -> Self:
        return cls(options, rng, _copied(dumped["cycles"]), list(dumped["sealed"]), dumped["step"])

    @classmethod
    def from_seat_view(cls, options: Options, seen: SeatView, rng: Rng) -> Self:
        """For `turn.model()`. What others have already chosen is hidden, so it is invented."""
        game = cls.load(options, rng, seen.view | {"sealed": [None] * options.players})
        for seat in game._riding():
            if seat not in seen.waiting:
                game.sealed[seat] = rng.choice(game.legal_for(seat))
        return game

    @classmethod
    def house_bots(cls) -> dict[str, Callable[[Any], Any]]:
        return {"careful": bots.careful, "expert": bots.expert}

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder:
        colours = {
            "walls": ((70, 100, 130), 0.5),
            "rivals": ((255, 138, 184), 0.5),
            "self": ((255, 200, 61), 0.5),
        }
        return Encoder(list(STEPS), _observe, list(colours), colours)


def _copied(cycles: list[Map]) -> list[Map]:
    return [cycle | {"trail": [list(cell) for cell in cycle["trail"]]} for cycle in cycles]


def _observe(seen: SeatView) -> list[list[list[int]]]:
    rows, cols = seen.options["rows"], seen.options["cols"]
    walls, rivals, own = ([[0] * cols for _ in range(rows)] for _ in range(3))
    for seat, cycle in enumerate(seen.view["cycles"]):
        for row, col in cycle["trail"]:
            walls[row][col] = 1
        if cycle["out"] is None:
            (own if seat == seen.seat else rivals)[row][col] = 1
    return [walls, rivals, own]
