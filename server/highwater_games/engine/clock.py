"""The players' clock: some free time for each move, then a bank."""

from collections.abc import Collection
from typing import Self

import attrs

from highwater_protocol.rest import ClockReading, ClockSetting
from highwater_protocol.shapes import when_set


@attrs.define
class MoveClock:
    move_ms: int
    bank_ms: list[int]
    yet_to_move: list[int]
    """The clock starts once each seat has moved: the creator is often away sending the link."""
    turn_began_at: int = 0
    """When any seat last moved."""
    carried_ms: list[int] = when_set(
        "By seat, the time spent on its move before that; empty if none was", attrs.Factory(list)
    )

    @classmethod
    def of(cls, setting: ClockSetting, seats: int, *, first_move_free: bool = True) -> Self:
        bank_ms, yet_to_move = round(setting.bank_s * 1000), range(seats if first_move_free else 0)
        return cls(round(setting.move_s * 1000), [bank_ms] * seats, list(yet_to_move))

    def end_turn(self, seat: int, at: int, still_thinking: Collection[int] = ()) -> bool:
        """Charge a seat for its move. Returns whether viewers need a new reading."""
        spent_ms = at - self.turn_began_at
        if not (still_thinking or self.carried_ms):
            self.turn_began_at = at
            return self.charge(seat, spent_ms)
        spent_ms += self._carried(seat)
        self._carry(at, still_thinking)
        self.charge(seat, spent_ms)
        return True

    def drop(self, seats: Collection[int], at: int, still_thinking: Collection[int]) -> None:
        self._carry(at, still_thinking)
        self.yet_to_move = [seat for seat in self.yet_to_move if seat not in seats]

    def charge(self, seat: int, spent_ms: int) -> bool:
        """Returns whether a bank changed or the clock started."""
        if self.yet_to_move:
            self.yet_to_move = [other for other in self.yet_to_move if other != seat]
            return not self.yet_to_move
        if (overtime := spent_ms - self.move_ms) <= 0:
            return False
        self.bank_ms[seat] = max(0, self.bank_ms[seat] - overtime)
        return True

    def allowed_ms(self, seat: int) -> int:
        return self.move_ms + self.bank_ms[seat]

    def runs_out_at(self, seat: int) -> int:
        at = self.turn_began_at + self.move_ms + self.bank_ms[seat]
        return at - self.carried_ms[seat] if self.carried_ms else at

    def reading(self, now: int, *, playing: bool) -> ClockReading:
        if not playing or self.yet_to_move:
            return ClockReading(self.move_ms, self.bank_ms.copy(), 0, running=False)
        longest = max(self.carried_ms, default=0)
        began_ms = [longest - carried for carried in self.carried_ms] or None
        elapsed_ms = now - self.turn_began_at + longest
        return ClockReading(self.move_ms, self.bank_ms.copy(), elapsed_ms, True, began_ms)

    def _carried(self, seat: int) -> int:
        return self.carried_ms[seat] if self.carried_ms else 0

    def _carry(self, at: int, seats: Collection[int]) -> None:
        lap_ms, self.turn_began_at = at - self.turn_began_at, at
        everyone = range(len(self.bank_ms) if seats and not self.yet_to_move else 0)
        self.carried_ms = [lap_ms + self._carried(s) if s in seats else 0 for s in everyone]
