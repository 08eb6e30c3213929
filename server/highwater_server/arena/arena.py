"""The arena's parts, and the background task that pairs players and counts results."""

import functools
import logging
from collections.abc import Awaitable, Callable

from highwater_games.result import Result, result_from
from highwater_protocol.arena import LADDER
from highwater_protocol.errors import Close, Code, Refusal
from highwater_server.arena.accounts import Accounts
from highwater_server.arena.arranged import ArrangedGame, ArrangedGames, Ending
from highwater_server.arena.documents import Documents
from highwater_server.arena.ladder import Ladder
from highwater_server.arena.tournaments import Tournaments
from highwater_server.clock import Clock, Periodic, Timer
from highwater_server.rooms.attendance import dismiss_player
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import Journal, unavailable
from highwater_server.store.interface import StoreError

_log = logging.getLogger(__name__)

_EXPIRY_MS = 600_000
_RETRY_MS = 500
"""Between rounds of pairing, and before work that failed is tried again."""


class Arena:
    """All of its work is found by looking at what is stored, so a restart needs nothing special."""

    def __init__(self, hub: Hub, journal: Journal, clock: Clock) -> None:
        self.documents = documents = Documents(hub.store, journal, hub.require_open)
        self.accounts = Accounts(documents)
        self.games = ArrangedGames(documents, self.accounts, hub)
        self.ladder = Ladder(documents, self.accounts, self.games, clock, hub.blocking_pool)
        self.tournaments = Tournaments(documents, self.games, clock, hub.blocking_pool, hub.news)
        documents.collections += (self.accounts, self.games, self.tournaments)
        documents.on_stale = self.work_soon
        hub.on_arranged_end = self._game_ended
        self.broadcast: Callable[[str, str], None] = lambda kind, subject: None
        """In a cluster: calls `on_news` on every other node."""
        self._hub, self._journal, self._clock = hub, journal, clock
        self._ended: set[str] = set()
        """Rooms said to have finished since they were last looked at."""
        self._timer: Timer | None = None
        self._more_to_do = False
        self._expiry = Periodic(clock, _EXPIRY_MS, self._expire_rooms)

    async def open(self) -> None:
        await self.documents.acquire()
        self.work_now()

    def close(self) -> None:
        self._expiry.cancel()
        if self._timer is not None:
            self._timer.cancel()
        self.games.wake()

    def work_now(self) -> None:
        self._more_to_do = True
        if not self._hub.closing:
            self._hub.run_once("arena", "", self._work())

    def work_soon(self) -> None:
        def fire() -> None:
            self._timer = None
            self.work_now()

        if self._timer is None and not self._hub.closing:
            self._timer = self._clock.call_at(self._clock.now() + _RETRY_MS, fire)

    async def count_ended(self, account: str | None = None, *, event: str | None = None) -> None:
        """Await this before showing ratings or standings, which follow a game's end by a commit.

        It counts the finished games of an account, and those of an event. An account's are
        looked at even if they run on another node, whose news may still be on its way.
        """
        for room_id, arranged in list(self.games.stored.items()):
            is_own = account in arranged.players
            if is_own and room_id not in self._hub.rooms:
                await self._attempt(self._look_at(room_id, arranged))
            if room_id in self.games.to_check and (is_own or arranged.event == event):
                await self._attempt(self._count(room_id))

    async def _look_at(self, room_id: str, arranged: ArrangedGame) -> None:
        if await self._ending_of(room_id, arranged):
            self.on_news("ended", room_id)

    def reconnect(self, account: str) -> None:
        """Make an account's sockets reconnect, which shuts out those with a revoked key."""
        self._dismiss(account)
        self.broadcast("rekeyed", account)
        self._hub.news.tell_accounts([account])

    def on_news(self, kind: str, subject: str) -> None:
        if kind == "rekeyed":
            self._dismiss(subject)
        elif kind == "ended" and self.documents.is_ours:
            self._ended.add(subject)
            self.games.to_check.add(subject)
            self.work_now()

    def recheck_games(self) -> None:
        """Check every arranged game, since another node's news of an ending may have been lost."""
        for room_id in self.games.stored:
            self.on_news("ended", room_id)

    def recheck_keys(self) -> None:
        self._dismiss(None)

    def _dismiss(self, account: str | None) -> None:
        """Close the sockets of one account, or with None of all accounts."""
        reason = unavailable("this account's key must be checked again")
        for room in list(self._hub.rooms.values()):
            for number in list(room.audience.players):
                seat = room.engine.progress.seats[number]
                if seat and seat.account and account in (None, seat.account):
                    dismiss_player(room, number, Close.RESTART, reason)

    def _game_ended(self, room_id: str) -> None:
        if self.documents.is_ours:
            self.on_news("ended", room_id)
        else:
            tell = functools.partial(self.broadcast, "ended")
            self._journal.when_stored(tell, room_id)

    def _expire_rooms(self) -> None:
        self._hub.run_once("expire", "", self.games.tournament_rooms.expire())

    async def _work(self) -> None:
        while self._more_to_do and not self._hub.closing:
            self._more_to_do = False
            await self._attempt(self._acquire())
            for room_id in list(self.games.to_check):
                await self._attempt(self._count(room_id))
            for tournament_id in self.tournaments.due():
                await self._attempt(self.tournaments.advance(tournament_id))
            for game in self.ladder.could_pair():
                await self._attempt(self.ladder.pair(game))
            for game in self.games.stand_ins.could_meet():
                await self._attempt(self.games.stand_ins.meet(game))
        if self.ladder.could_pair() or self.games.stand_ins.could_meet():
            self.work_soon()

    async def _acquire(self) -> None:
        if await self.documents.acquire() is not None:
            self.work_soon()  # to take over if the node that has the arena fails

    async def _attempt(self, step: Awaitable[None]) -> None:
        try:
            await step
        except (Refusal, StoreError):
            self.work_soon()
        except Exception:  # a bug in one game or tournament must not hold up the others
            _log.exception("the arena could not take a step")

    async def _count(self, room_id: str) -> None:
        """If the room's game is over, store all that follows from that, in one commit."""
        async with self.documents.writing():
            self._ended.discard(room_id)
            arranged = self.games.stored.get(room_id)
            if arranged is None or (ending := await self._ending_of(room_id, arranged)) is None:
                # A game that ended while its room was being looked at is still to be counted.
                if room_id not in self._ended:
                    self.games.checked(room_id)
                return
            if await self.games.is_void(room_id, arranged, ending):
                await self.tournaments.play_again(arranged)
            elif arranged.event == LADDER:
                await self.ladder.record(room_id, arranged, ending)
            else:
                await self.tournaments.record(arranged, ending)
            self.games.put(room_id, None)
        self.games.checked(room_id)

    async def _ending_of(self, room_id: str, arranged: ArrangedGame) -> Ending | None:
        try:
            _, progress = await self._hub.peek(room_id)
            return Ending(result_from(progress.result), progress.left) if progress.result else None
        except Refusal as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            scores = (0,) * len(arranged.players)
            return Ending(Result.undecided("aborted", "The room was removed.", scores), [])
