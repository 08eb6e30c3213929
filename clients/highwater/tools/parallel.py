"""Long jobs on all cores: results in order, flat memory, a progress bar and a clean Ctrl-C."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.sharedctypes import Synchronized
from typing import TypeVar

from rich import progress
from rich.console import Console

from highwater_protocol.errors import Code, Refusal

Task = TypeVar("Task")
Answer = TypeVar("Answer")

MAX_WORKERS = 61  # the most that Windows can wait for
_TASKS_AHEAD = 4  # for each worker: enough that one slow task does not leave the others idle


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MAX_WORKERS)


@contextmanager
def ordered_map(
    function: Callable[[Task], Answer], tasks: Iterable[Task], workers: int | None = None
) -> Iterator[Iterator[Answer]]:
    """`map` in other processes, one for each core unless told otherwise.

    The function and the tasks must pickle, and a task should be worth at least a few
    milliseconds. Tasks are taken only a little ahead of the reader. Leaving the block, by
    Ctrl-C too, ends the workers at once. One worker, or one task, runs in this process.
    """
    rest = iter(tasks)
    first = list(itertools.islice(rest, workers or usable_cores()))
    if len(first) <= 1:
        yield map(function, itertools.chain(first, rest))
        return
    with worker_pool(len(first)) as pool:
        yield _in_order(pool, function, itertools.chain(first, rest), len(first) * _TASKS_AHEAD)


@contextmanager
def worker_pool(workers: int, *, pinned: bool = False) -> Iterator[ProcessPoolExecutor]:
    """Workers that end as soon as the block is left. Submit to them `uninterrupted`.

    If `pinned` and there is one for each core, each keeps to its own core, with its children,
    where the system can do that. Processes that take turns wake each other sooner on one core.
    """
    bystanders = set(multiprocessing.active_children())
    # Spawning is the one way to start that every system has, and that is safe beside threads.
    context = multiprocessing.get_context("spawn")
    started = context.Value("i", 0) if pinned and workers == usable_cores() else None
    pool = ProcessPoolExecutor(workers, context, _become_worker, (started,))
    try:
        yield pool
    except BrokenProcessPool:
        raise Refusal(Code.INTERNAL, "a worker process died before its work was done") from None
    finally:
        with uninterrupted():
            for worker in set(multiprocessing.active_children()) - bystanders:
                worker.kill()
            pool.shutdown()


def _in_order(
    pool: ProcessPoolExecutor, function: Callable[[Task], Answer], tasks: Iterable[Task], ahead: int
) -> Iterator[Answer]:
    pending: deque[Future[Answer]] = deque()
    for task in tasks:
        with uninterrupted():  # submitting may start a worker
            pending.append(pool.submit(function, task))
        if len(pending) == ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _become_worker(started: "Synchronized[int] | None") -> None:
    # A terminal sends Ctrl-C to every process of the job. The parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if started is not None and sys.platform == "linux":
        with started.get_lock(), suppress(OSError):
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[started.value]})
            started.value += 1


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread is ever interrupted
        return
    held: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    # A child inherits the mask, which shields it while it starts.
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)
        signal.signal(signal.SIGINT, handler)
    if held:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call what it gives with each amount done."""
    console = Console(stderr=True)
    with progress.Progress(
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f} of {task.total:,} {task.description}"),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda amount: bar.advance(task, amount)
