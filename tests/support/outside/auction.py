"""A game as another package would bring it, with hidden hands, sealed moves, teams and leavers.

Every card has a name of its own, so a test can search any output for the ones that are secret.
"""

import attrs

from highwater_games import Game, IllegalAction, Result, Traits, spec


@attrs.frozen
class Options:
    seats: int = spec("Players", default=3, between=(2, 8))
    rounds: int = spec("Cards in a hand", default=4, between=(1, 20))
    pairs: bool = spec("Even seats play odd seats", default=False)
    goes_on: bool = spec("Play goes on without those who leave", default=True)


def deal(rng, count):
    return [f"card-{rng.below(10**9):09}" for _ in range(count)]


class Auction(Game[Options]):
    name, title, options_type = "auction", "Auction", Options
    summary = "All play a card face down, and the highest takes the point."

    def __init__(self, options, rng, position):
        self.options, self.rng = options, rng
        vars(self).update(position)

    @classmethod
    def traits(cls, options):
        teams = [seat % 2 for seat in range(options.seats)] if options.pairs else None
        return Traits(seats=options.seats, teams=teams)

    @classmethod
    def start(cls, options, rng):
        seats = options.seats
        hands = [deal(rng, options.rounds) for _ in range(seats)]
        public = {"points": [0] * seats, "shown": [], "out": [], "round": 0}
        return cls(options, rng, public | {"hands": hands, "sealed": [None] * seats})

    def view(self):
        return {key: getattr(self, key) for key in ("points", "shown", "out", "round")}

    def private_view(self, seat):
        return {"hand": self.hands[seat], "sealed": self.sealed[seat]}

    def waiting_for(self):
        return [seat for seat, card in enumerate(self.sealed) if not (card or seat in self.out)]

    def legal_for(self, seat):
        return self.hands[seat]

    def act(self, seat, action, report):
        if action not in self.hands[seat]:
            raise IllegalAction(f"play one of {', '.join(self.hands[seat])}")
        self.hands[seat].remove(action)
        self.sealed[seat] = action
        report.private_event([seat], "sealed", f"You put down {action}.")
        self._reveal_when_ready(report)

    def drop_out(self, seat, report):
        if self.options.goes_on:
            self.out.append(seat)
            self.sealed[seat] = None
            self._reveal_when_ready(report)
        return self.options.goes_on

    def _reveal_when_ready(self, report):
        if self.waiting_for() or not any(self.sealed):
            return
        best = max(filter(None, self.sealed))
        self.points[self.sealed.index(best)] += 1
        self.shown += filter(None, self.sealed)
        self.sealed, self.round = [None] * len(self.sealed), self.round + 1
        report.event("reveal", f"{best} takes the point.")
        if self.round == self.options.rounds:
            teams = self.traits(self.options).teams
            self.result = Result.on_points("played_out", "No card is left.", self.points, teams)

    def scores(self):
        return self.points.copy()

    def dump(self):
        return self.view() | {"hands": self.hands, "sealed": self.sealed}

    def save_file(self):
        return repr(self.dump())

    @classmethod
    def load(cls, options, rng, dumped):
        return cls(options, rng, dumped)

    @classmethod
    def from_seat_view(cls, options, seen, rng):
        seats, left = range(options.seats), options.rounds - seen.view["round"]
        hands = [deal(rng, left) for _ in seats]
        sealed = [
            None if s in (*seen.waiting, *seen.view["out"]) else hands[s].pop() for s in seats
        ]
        hands[seen.seat], sealed[seen.seat] = list(seen.private["hand"]), seen.private["sealed"]
        public = {key: v.copy() if isinstance(v, list) else v for key, v in seen.view.items()}
        return cls(options, rng, public | {"hands": hands, "sealed": sealed})
