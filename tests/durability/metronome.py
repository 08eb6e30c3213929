"""A game that only counts, and that goes wrong at its third beat in the way that it is told to."""

import attrs

from highwater_games import Game, Traits
from highwater_protocol.shapes import spec

FAULTY_BEAT = 3
UNSENDABLE = {
    "set": {1},
    "bytes": b"x",
    "nan": float("nan"),
    "huge": 2**60,
    "surrogate": "\ud800",
    "number key": {1: 2},
}


@attrs.frozen
class Options:
    fault: str = spec("What goes wrong", default="")
    ballast: int = spec("Characters in each diff", default=0)


class Metronome(Game[Options]):
    name = title = summary = "metronome"
    options_type = Options

    def __init__(self, options, rng, beats=0):
        self.options, self.rng, self.beats = options, rng, beats

    @classmethod
    def traits(cls, options):
        return Traits(seats=1, timing="real-time") if options.fault == "rate" else _SIMULATION

    @classmethod
    def start(cls, options, rng):
        return cls(options, rng)

    @classmethod
    def load(cls, options, rng, dumped):
        return cls(options, rng, dumped["beats"])

    def dump(self):
        return {"beats": self.beats}

    def scores(self):
        return []

    def view(self):
        self._fail_in("view")
        extra = str(self.beats % 10) * self.options.ballast
        if self.beats == FAULTY_BEAT:
            extra = UNSENDABLE.get(self.options.fault, extra)
        return {"beats": self.beats, "extra": extra}

    def tick_rate(self):
        self._fail_in("rate")
        return 4

    def tick(self, report):
        self.beats += 1
        self._fail_in("tick")

    def _fail_in(self, place):
        if (self.options.fault, self.beats) == (place, FAULTY_BEAT):
            raise RuntimeError(f"a planted fault in {place}")


_SIMULATION = Traits(seats=0, timing="simulation")
