"""The arena's parts, and the one task that keeps them moving."""

import contextlib
import functools
import logging
from collections.abc import Awaitable, Callable

from highwater_games import Result
from highwater_protocol.arena import LADDER
from highwater_protocol.errors import Close, Code, Refusal
from highwater_protocol.values import Map
from highwater_server.arena.accounts import Accounts
from highwater_server.arena.fixtures import Fixtures
from highwater_server.arena.ladder import Ladder
from highwater_server.arena.ledger import Ledger
from highwater_server.arena.tournaments import Tournaments
from highwater_server.clock import Timer
from highwater_server.rooms.attendance import dismiss_player
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.store.interface import HeldElsewhere, StoreError

_log = logging.getLogger(__name__)

_AGAIN_MS = 500
"""Between rounds of pairing, and before work that failed is tried again."""
_REMOVED = Result.undecided("aborted", "The room was removed.", (0, 0)).view()


class Arena:
    """All of its work is found by looking at what is stored, so a restart needs nothing special."""

    def __init__(self, hub: Hub) -> None:
        self.ledger = ledger = Ledger(hub)
        self.accounts = Accounts(ledger)
        self.fixtures = Fixtures(ledger, self.accounts)
        self.ladder = Ladder(ledger, self.accounts, self.fixtures)
        self.tournaments = Tournaments(ledger, self.fixtures)
        ledger.shelves += (self.accounts, self.fixtures, self.tournaments)
        ledger.on_doubt = self.work_soon
        hub.on_arranged_end = self._game_ended
        self.tell_others: Callable[[str, str], None] = lambda kind, subject: None
        """In a cluster: has every other node's arena `hear` the same."""
        self._hub = hub
        self._ended: set[str] = set()
        """Rooms said to have finished since they were last looked at."""
        self._timer: Timer | None = None
        self._more_to_do = False

    async def open(self) -> None:
        with contextlib.suppress(HeldElsewhere):
            await self.ledger.ready()
        self.work_now()

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self.fixtures.wake()

    def work_now(self) -> None:
        self._more_to_do = True
        if not self._hub.closing:
            self._hub.run_once("arena", "", self._work())

    def work_soon(self) -> None:
        def fire() -> None:
            self._timer = None
            self.work_now()

        if self._timer is None and not self._hub.closing:
            self._timer = self._hub.clock.call_at(self._hub.clock.now() + _AGAIN_MS, fire)

    def reconnect(self, account: str) -> None:
        """Have an account's sockets say hello again, which those with a dead key cannot."""
        self._dismiss(account)
        self.tell_others("rekeyed", account)

    def hear(self, kind: str, subject: str) -> None:
        if kind == "rekeyed":
            self._dismiss(subject)
        elif kind == "ended" and self.ledger.is_ours:
            self._ended.add(subject)
            self.fixtures.to_check.add(subject)
            self.work_now()

    def recheck_games(self) -> None:
        """For when another node may have had an ending that it could not tell of."""
        for room_id in self.fixtures.stored:
            self.hear("ended", room_id)

    def recheck_keys(self) -> None:
        self._dismiss(None)

    def _dismiss(self, account: str | None) -> None:
        """The sockets of one account, or with None of any."""
        reason = unavailable("this account's key must be checked again")
        for room in list(self._hub.rooms.values()):
            for number in list(room.audience.players):
                seat = room.engine.progress.seats[number]
                if seat and seat.account and account in (None, seat.account):
                    dismiss_player(room, number, Close.RESTART, reason)

    def _game_ended(self, room_id: str) -> None:
        if self.ledger.is_ours:
            self.hear("ended", room_id)
        else:
            tell = functools.partial(self.tell_others, "ended")
            self._hub.journal.batch().deliveries.append((tell, room_id))

    async def _work(self) -> None:
        while self._more_to_do and not self._hub.closing:
            self._more_to_do = False
            await self._attempt(self.ledger.ready())
            for room_id in list(self.fixtures.to_check):
                await self._attempt(self._count(room_id))
            for tournament_id in self.tournaments.due():
                await self._attempt(self.tournaments.advance(tournament_id))
            await self._attempt(self.ladder.pair())
        if len(self.ladder.seekers()) > 1:
            self.work_soon()

    async def _attempt(self, step: Awaitable[None]) -> None:
        try:
            await step
        except (Refusal, StoreError):
            self.work_soon()
        except Exception:  # a bug in one game or tournament must not hold up the others
            _log.exception("the arena could not take a step")

    async def _count(self, room_id: str) -> None:
        """If the room's game is over, store all that follows from that, in one commit."""
        async with self.ledger.writing():
            self._ended.discard(room_id)
            fixture = self.fixtures.stored.get(room_id)
            if fixture is None or (result := await self._result_of(room_id)) is None:
                # A game that ended while its room was being looked at is still to be counted.
                if room_id not in self._ended:
                    self.fixtures.checked(room_id)
                return
            if fixture.event == LADDER:
                await self.ladder.record(room_id, fixture, result)
            else:
                await self.tournaments.record(fixture, result)
            self.fixtures.put(room_id, None)
        self.fixtures.checked(room_id)

    async def _result_of(self, room_id: str) -> Map | None:
        try:
            _, progress = await self._hub.peek(room_id)
            return progress.result
        except Refusal as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            return _REMOVED
