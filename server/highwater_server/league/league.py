"""The league's parts: taking submissions, handing out jobs, and taking their reports."""

import contextlib
import math
from collections.abc import AsyncIterator, Callable

import attrs

from highwater_protocol.codec import pack
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.league import (
    NOTES_BYTES,
    BotFile,
    Job,
    JobReport,
    JobRequest,
    NewVersion,
    Notes,
    Version,
)
from highwater_protocol.rest import ClockSetting
from highwater_protocol.shapes import write
from highwater_server import credentials
from highwater_server.arena.arena import Arena
from highwater_server.arena.arranged import Ending
from highwater_server.clock import wait_for_news
from highwater_server.league.bots import Bot, Bots, StoredVersion, check_file
from highwater_server.league.entries import Entries
from highwater_server.league.pairing import Pairer
from highwater_server.league.replaying import replay
from highwater_server.league.results import Results
from highwater_server.league.runners import RENEWAL_MS, SEATS_EACH, Runner, Runners
from highwater_server.league.seats import Seating
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.storage import Storage
from highwater_server.settings import LONG_POLL_MS, Settings


class League:
    """Make it before the arena opens. Its documents are the arena's, under the same lock."""

    def __init__(self, settings: Settings, hub: Hub, arena: Arena, storage: Storage) -> None:
        self._hub, self._arena, self._storage = hub, arena, storage
        self._documents, limits = arena.documents, settings.limits
        self._budget = limits.stored_bytes_per_address if settings.rate_limits else math.inf
        self.clock = ClockSetting(limits.league_move_ms / 1000, limits.league_bank_s)
        self.runners = Runners(hub.clock.uptime)
        self.bots = Bots(arena.documents, arena.accounts, arena.games.tournament_rooms)
        self.entries = Entries(arena.documents, arena.tournaments, self.bots)
        self._results = Results(arena, self.bots, self.entries)
        self._pairer = Pairer(self.bots, self.clock)
        self.seating = Seating(hub, arena, self.bots, self.runners, self.entries, self._results)
        arena.documents.collections += (self.bots, self.entries, self.seating.seats)
        arena.games.stand_ins = self.seating

    # For authors

    async def submit(
        self, account: str, asked: NewVersion, maker: str, once: Callable[[Version], Version]
    ) -> Version:
        """`once` is called within the commit."""
        _, lineup = await self._arena.ladder.terms(game := asked.game)
        most = self._hub.limits.submission_bytes
        size, digest = await self._hub.blocking_pool.run(maker, check_file, asked, most)
        if not self._storage.has_space():
            raise unavailable("this server's disk is nearly full, so it takes no submissions")
        await self.bots.enrol_house_bots(game, lineup.size)
        async with self._documents.writing():
            used = await self._hub.store.stored_by(maker) + self.bots.bytes_by_maker[maker]
            if used + size > self._budget:
                message = f"this address has used its {self._budget:,} bytes on this server"
                raise Refusal(Code.RATE_LIMITED, message, retry_after=3600)
            bot = self.bots.find(game, account) or Bot(game, account)
            if bot.house_bot is not None:
                raise bad_request("this account is a house bot's")
            number = bot.versions[-1].shown.number + 1 if bot.versions else 1
            version = Version(number, asked.file_name, size, int(self.entries.wall_time()))
            seats = self.seating.seats.stored.values()
            pinned = self.entries.pinned(bot) | {s.version for s in seats if s.account == account}
            file = BotFile(asked.file_name, asked.base64)
            self.bots.add_version(bot, file, StoredVersion(version, digest, maker), pinned)
            once(version)
        self.runners.wake()
        return version

    # For runners

    async def next_job(self, request: JobRequest, is_open: Callable[[], bool]) -> Job | None:
        """Renew a runner's leases, and wait for something more for it to do."""
        clock, known = self._hub.clock.uptime, self.runners.present()
        runner = self.runners.check_in(request, is_open)
        news, until = runner.news, clock.now() + LONG_POLL_MS
        try:
            if runner not in known:
                self._arena.work_soon()
            for job_id in self._unplayed_seats(runner):
                if job_id in request.holding:  # since before this server started
                    self.runners.lease(runner, self.seating.job_for(job_id))
            while True:
                sizes = await self._table_sizes(runner)
                self._hub.require_open()
                if runner.news is not news or not is_open():
                    return None
                if job := self._offer(runner, sizes):
                    self.runners.lease(runner, job)
                    return job
                if clock.now() >= until:
                    return None
                if any(self.runners.jobs()):
                    until = min(until, clock.now() + RENEWAL_MS)
                await wait_for_news(clock, news, until)
        finally:
            self.runners.check_out(runner, is_open)

    async def take_report(self, job_id: str, report: JobReport) -> None:
        job = self._leased(job_id)
        if len(report.notes) != len(job.bots):
            raise bad_request(f"notes must have {len(job.bots)} entries, one for each bot")
        if any(len(pack(write(notes))) > NOTES_BYTES for notes in report.notes):
            raise Refusal(Code.TOO_LARGE, f"a bot's notes may have {NOTES_BYTES} bytes at most")
        if job.kind == "seat":
            await self._end_seat(job, report.notes[0])
        else:
            await self._end_game(job, report)

    def _leased(self, job_id: str) -> Job:
        if (job := self.runners.find(job_id)) is None:
            raise Refusal(Code.NOT_FOUND, "that job is not out: it is done, or its lease lapsed")
        return job

    async def _end_game(self, job: Job, report: JobReport) -> None:
        hub, room = self._hub, credentials.new_room_id()
        played = await hub.blocking_pool.run(
            "league", replay, job, report.steps, room, hub.clock.now()
        )
        result = played.engine.result()
        assert result is not None
        async with self._reporting(job):
            # Should the room's code be taken, the game is played again like any that was lost.
            if not self._results.is_wanted(job) or await hub.store.room(room) or room in hub.rooms:
                return
            if job.kind == "trial":
                self._results.record_trial(job, room, result, report.notes[0])
            else:
                ending = Ending(result, played.engine.progress.left)
                await self._results.record_game(job, room, ending, report)
            hub.add_played(played)

    async def _end_seat(self, job: Job, notes: Notes) -> None:
        async with self._reporting(job):
            if (seat := self.seating.seats.stored.get(job.id)) is not None:
                self.seating.seats.put(job.id, None)
                self._results.record_seat(seat.game, seat.account, seat.room, notes)
                if notes.fault and (arranged := self._arena.games.stored.get(seat.room)):
                    failed = (*arranged.failed, seat.account)
                    self._arena.games.put(seat.room, attrs.evolve(arranged, failed=failed))

    @contextlib.asynccontextmanager
    async def _reporting(self, job: Job) -> AsyncIterator[None]:
        """Only one report gets in, since the lease ends with the lock held, come what may."""
        is_first = False
        try:
            async with self._documents.writing():
                self._leased(job.id)
                is_first = True
                yield
        finally:
            if is_first:
                self.runners.end_lease(job.id)

    def _unplayed_seats(self, runner: Runner) -> list[str]:
        out, seats = {job.id for job in self.runners.jobs()}, self.seating.seats.stored
        return [key for key, seat in seats.items() if key not in out and seat.game in runner.games]

    async def _table_sizes(self, runner: Runner) -> dict[str, int]:
        sizes = {}
        for game in runner.games & self.bots.by_game.keys():
            with contextlib.suppress(Refusal):  # this server no longer has the game
                sizes[game] = (await self._arena.ladder.terms(game))[1].size
        return sizes

    def _offer(self, runner: Runner, sizes: dict[str, int]) -> Job | None:
        """A runner plays one game, and a second only so that a new version need not wait."""
        if runner.count("seat") < SEATS_EACH and (seats := self._unplayed_seats(runner)):
            return self.seating.job_for(seats[0])
        if (games := runner.count("trial", "game")) >= 2 or not self._storage.has_space():
            return None
        return self._pairer.next_job(sizes, list(self.runners.jobs()), urgent=games > 0)
