import attrs

from highwater_games import Game, IllegalAction, Result, Traits, spec


@attrs.frozen
class Options:
    heaps: int = spec("Heaps of stones", default=3, between=(1, 6))


class Nim(Game[Options]):
    name = "nim"
    title = "Nim"
    summary = "Take up to three stones from one heap. Whoever takes the last stone wins."
    options_type = Options

    def __init__(self, options, rng, heaps, turn=0):
        self.options, self.rng, self.heaps, self.turn = options, rng, list(heaps), turn

    @classmethod
    def traits(cls, options):
        return Traits(seats=2)

    @classmethod
    def start(cls, options, rng):
        return cls(options, rng, [rng.between(3, 7) for _ in range(options.heaps)])

    def legal(self):
        return list(self._moves())

    def act(self, seat, action, report):
        if action not in self.legal():
            raise IllegalAction(f"choose one of: {', '.join(self.legal())}")
        heap, count = self._moves()[action]
        self.heaps[heap] -= count
        self.turn = 1 - seat
        report.event("take", f"Player {seat + 1} takes {action}.")
        if not any(self.heaps):
            self.turn, scores = None, [1 - seat, seat]
            self.result = Result.on_points("last_stone", "The last stone is taken.", scores)

    def _moves(self):
        return {
            f"{count} from heap {heap + 1}": (heap, count)
            for heap, stones in enumerate(self.heaps)
            for count in range(1, min(stones, 3) + 1)
        }

    def scores(self):
        return list(self.result.scores) if self.result else [0, 0]

    def view(self):
        return {"heaps": list(self.heaps)}

    def dump(self):
        return self.view()  # Nim has no secrets

    @classmethod
    def load(cls, options, rng, dumped):
        return cls(options, rng, dumped["heaps"])

    @classmethod
    def from_view(cls, options, view, turn, rng):
        return cls(options, rng, view["heaps"], turn)
