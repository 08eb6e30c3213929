"""The players' clock: some free time for each move, then a bank."""

from typing import Self

import attrs

from highwater_protocol.rest import ClockReading, ClockSetting


@attrs.define
class MoveClock:
    move_ms: int
    bank_ms: list[int]
    yet_to_move: list[int]
    """The clock starts once each seat has moved: the creator is often away sending the link."""
    turn_began_at: int = 0

    @classmethod
    def of(cls, setting: ClockSetting, seats: int, *, first_move_free: bool = True) -> Self:
        bank_ms, yet_to_move = round(setting.bank_s * 1000), range(seats if first_move_free else 0)
        return cls(round(setting.move_s * 1000), [bank_ms] * seats, list(yet_to_move))

    def end_turn(self, seat: int, at: int) -> bool:
        spent_ms, self.turn_began_at = at - self.turn_began_at, at
        return self.charge(seat, spent_ms)

    def charge(self, seat: int, spent_ms: int) -> bool:
        """Charge a seat for its move. Returns whether a bank changed or the clock started."""
        if self.yet_to_move:
            self.yet_to_move = [other for other in self.yet_to_move if other != seat]
            return not self.yet_to_move
        if (overtime := spent_ms - self.move_ms) <= 0:
            return False
        self.bank_ms[seat] = max(0, self.bank_ms[seat] - overtime)
        return True

    def allowed_ms(self, seat: int) -> int:
        return self.move_ms + self.bank_ms[seat]

    def reading(self, now: int, *, playing: bool) -> ClockReading:
        running = playing and not self.yet_to_move
        elapsed_ms = now - self.turn_began_at if running else 0
        return ClockReading(self.move_ms, self.bank_ms.copy(), elapsed_ms, running)
