"""Rate limits."""

import contextlib
import math
from collections import Counter, OrderedDict
from collections.abc import Iterator

from highwater_protocol.errors import Code, Refusal
from highwater_server.clock import Clock
from highwater_server.settings import Settings

_TRIED_CODES = 20_000


class Allowance:
    """`count` in any `period_ms`, for each key, refilled evenly. A `count` of None is no limit."""

    def __init__(self, clock: Clock, count: int | None, period_ms: int, of_what: str) -> None:
        self._clock, self._period_ms, self._of_what = clock, period_ms, of_what
        self._cost_ms = period_ms / count if count else 0.0
        self._full_at: dict[object, float] = {}
        """When each key will have its whole allowance again."""

    def wait_ms(self, key: object) -> float:
        """How long until the key may have one more."""
        refill_ms = self._full_at.get(key, 0) - self._clock.now()
        return max(0, round(refill_ms + self._cost_ms - self._period_ms, 3))

    def check(self, key: object) -> None:
        if wait_ms := self.wait_ms(key):
            seconds = math.ceil(wait_ms / 1000)
            message = f"too many {self._of_what}; try again in {seconds} s"
            raise Refusal(Code.RATE_LIMITED, message, retry_after=seconds)

    def take(self, key: object) -> None:
        self.check(key)
        self.charge(key)

    def charge(self, key: object) -> None:
        if self._cost_ms:
            now = self._clock.now()
            self._full_at[key] = max(self._full_at.get(key, 0), now) + self._cost_ms

    def forget_idle(self) -> None:
        now = self._clock.now()
        self._full_at = {key: at for key, at in self._full_at.items() if at > now}


class Rates:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        def allowance(count: int, period_s: int, of_what: str) -> Allowance:
            return Allowance(
                clock, count if settings.rate_limits else None, period_s * 1000, of_what
            )

        limits = settings.limits
        self.new_rooms = allowance(limits.rooms_per_minute, 60, "new rooms from this address")
        self.refusals = allowance(limits.refusals_per_minute, 60, "refused requests")
        self.wrong_codes = allowance(limits.refusals_per_minute, 60, "wrong room codes")
        self.tried_codes: OrderedDict[tuple[str, str], None] = OrderedDict()
        """Addresses with the codes whose answers they have had. Asking again is no guess."""
        self.guesses = allowance(60, 60, "wrong passwords or codes for this room")
        self.new_accounts = allowance(limits.accounts_per_hour, 3600, "new accounts")
        self.new_tournaments = allowance(limits.tournaments_per_hour, 3600, "new tournaments")
        self.submissions = allowance(limits.submissions_per_hour, 3600, "submissions")
        self.submissions_by_address = allowance(
            50 * limits.submissions_per_hour, 3600, "submissions from this address"
        )
        self.studies = allowance(20, 60, "new studies from this address")
        self.code_guesses = allowance(200, 600, "wrong class codes")
        # Kept even for a load test.
        self.admin_guesses = Allowance(clock, 10, 60_000, "wrong admin tokens")
        self.runner_guesses = Allowance(clock, 10, 60_000, "wrong runners' tokens")
        # These two only ever slow a socket down.
        self.chat_and_sync = allowance(20, 4, "chat lines and snapshots")
        self.unprompted = allowance(1000, 2, "actions in a game without turns")
        self._most_held = limits.sockets_per_address if settings.rate_limits else math.inf
        self._held: Counter[str] = Counter()

    def note_tried(self, asked: tuple[str, str]) -> None:
        self.tried_codes[asked] = None
        if len(self.tried_codes) > _TRIED_CODES:
            self.tried_codes.popitem(last=False)

    @contextlib.contextmanager
    def holding(self, address: str) -> Iterator[None]:
        """Count a socket or a long poll against its address, for as long as it lasts."""
        if self._held[address] >= self._most_held:
            message = f"this address already has {self._most_held} connections open"
            raise Refusal(Code.RATE_LIMITED, message, retry_after=5)
        self._held[address] += 1
        try:
            yield
        finally:
            self._held[address] -= 1
            if not self._held[address]:
                del self._held[address]

    def forget_idle(self) -> None:
        for each in vars(self).values():
            if isinstance(each, Allowance):
                each.forget_idle()
