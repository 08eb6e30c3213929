"""The runners that are connected, and the leases of their jobs. None of this is stored."""

import asyncio
from collections.abc import Callable, Iterator

import attrs

from highwater_protocol.league import Job, JobRequest
from highwater_server.clock import Clock

RENEWAL_MS = 4000
"""While jobs are out, a request for more is answered within this time, and so made again."""
LEASE_MS = 10_000
SEATS_EACH = 16


@attrs.define(eq=False)
class Runner:
    games: frozenset[str] = frozenset()
    jobs: dict[str, Job] = attrs.Factory(dict)
    seen_at: int = 0
    is_asking: Callable[[], bool] | None = None
    """Whether the connection of its latest request is open, until that is answered."""
    news: asyncio.Event = attrs.Factory(asyncio.Event)

    def count(self, *kinds: str) -> int:
        return sum(job.kind in kinds for job in self.jobs.values())


class Runners:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._by_id: dict[str, Runner] = {}

    def present(self) -> list[Runner]:
        """One that has gone silent is forgotten here, and its leases with it."""
        since = self._clock.now() - LEASE_MS
        self._by_id = {
            name: runner
            for name, runner in self._by_id.items()
            if runner.seen_at > since or (runner.is_asking is not None and runner.is_asking())
        }
        return list(self._by_id.values())

    def having(self, game: str) -> int:
        return sum(game in runner.games for runner in self.present())

    def jobs(self) -> Iterator[Job]:
        return (job for runner in self.present() for job in runner.jobs.values())

    def check_in(self, request: JobRequest, is_open: Callable[[], bool]) -> Runner:
        """A job that it does not say it holds never reached it, or was given up."""
        self.present()
        runner = self._by_id.setdefault(request.runner, Runner())
        runner.news.set()  # which ends any earlier request of its own
        runner.games, runner.news = frozenset(request.games), asyncio.Event()
        runner.seen_at, runner.is_asking = self._clock.now(), is_open
        for job_id in runner.jobs.keys() - set(request.holding):
            self.end_lease(job_id)
        return runner

    def check_out(self, runner: Runner, is_open: Callable[[], bool]) -> None:
        if runner.is_asking is is_open:
            runner.is_asking = None
            if is_open():
                runner.seen_at = self._clock.now()

    def lease(self, runner: Runner, job: Job) -> None:
        runner.jobs[job.id] = job
        self.wake()  # the others now have a lease to watch

    def find(self, job_id: str) -> Job | None:
        return next((job for job in self.jobs() if job.id == job_id), None)

    def end_lease(self, job_id: str) -> None:
        for runner in self._by_id.values():
            runner.jobs.pop(job_id, None)
        self.wake()

    def wake(self) -> None:
        for runner in self._by_id.values():
            runner.news.set()
