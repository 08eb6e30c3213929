"""Playing every student's games on all cores, keeping each batch as it ends."""

import contextlib
import itertools
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from pathlib import Path

from highwater.runner.faults import BotFailed
from highwater.runner.process import ProcessLimits, ProcessPlayer
from highwater.runner.referee import Referee
from highwater.runner.sandbox import Sandbox
from highwater.runner.sources import bot_name
from highwater.runner.workspace import Prepared, Workspace
from highwater.tools.grade.batches import Batch, Contestant, play_batch
from highwater.tools.grade.records import Board, Graded, GradedGame, GradingSetup
from highwater.tools.grade.state_file import StateFile
from highwater.tools.parallel import uninterrupted, usable_cores, worker_pool
from highwater.tools.submissions.gathering import digest
from highwater.tools.submissions.reading import Entry
from highwater_games.tournaments.lineup import seats_by_side
from highwater_protocol.errors import bad_request
from highwater_protocol.values import printable

_BATCH_GAMES = 4
"""Enough to be worth starting a bot for, and little to lose at Ctrl-C."""


class Grading:
    def __init__(
        self,
        setup: GradingSetup,
        entries: Sequence[Entry],
        opponents: Sequence[Path | str],
        boards: Sequence[Board],
        state_file: StateFile,
    ) -> None:
        self.setup, self.entries, self.boards = setup, entries, boards
        self.opponents, self._state_file = _by_name(opponents), state_file
        rivals: list[Contestant | None] = [
            Contestant(name, bot if isinstance(bot, str) else digest(bot))
            for name, bot in self.opponents.items()
        ]
        helpers = "".join(entry.digest for entry in entries if not entry.is_student)
        numbers = list(range(1, setup.games + 1))
        parts = [numbers[n : n + _BATCH_GAMES] for n in range(0, setup.games, _BATCH_GAMES)]
        any_boards: Sequence[Board | None] = boards
        tables = [(board, _sides(setup, board)) for board in any_boards or [None]]
        self._batches = {
            entry.name: [
                Batch(setup, Contestant(entry.name, entry.digest + helpers), rival, *table, part)
                for rival, table, part in itertools.product(rivals or [None], tables, parts)
            ]
            for entry in entries
            if entry.path
        }

    @property
    def total_games(self) -> int:
        return sum(len(batch.numbers) for batch in self._all_batches())

    @property
    def games_left(self) -> int:
        return sum(len(batch.numbers) for batch in self._pending())

    def restart(self) -> None:
        self._state_file.forget([batch.key for batch in self._all_batches()])

    def play(
        self, jobs: int | None, sandbox: Sandbox | None = None
    ) -> Generator[tuple[str, list[GradedGame]], None, None]:
        """A student's name and some games, as they end. Close the iterator to stop the workers."""
        if not (pending := self._pending()):
            return
        workers = min(jobs or usable_cores(), len(pending))
        crew = worker_pool(workers, pinned=True) if workers > 1 else contextlib.nullcontext()
        with Workspace(sandbox) as workspace, crew as pool:
            rivals = {name: self._ready(bot, workspace) for name, bot in self.opponents.items()}
            wanted = {batch.student.name for batch in pending}
            bots = {
                entry.name: workspace.prepare(entry.path)
                for entry in self.entries
                if entry.path and entry.name in wanted
            }
            work = [
                (b, bots[b.student.name], rivals[b.opponent.name] if b.opponent else None)
                for b in pending
            ]
            if pool is None:
                ended = ((job[0], play_batch(*job)) for job in work)
            else:
                with uninterrupted():
                    futures = {pool.submit(play_batch, *job): job[0] for job in work}
                ended = ((futures.pop(future), future.result()) for future in as_completed(futures))
            for batch, games in ended:
                with uninterrupted():
                    self._state_file.add(batch.key, games)
                yield batch.student.name, games

    def graded(self) -> Iterator[Graded]:
        """One at a time, since a class's replays together may not fit in memory."""
        for entry in self.entries:
            batches = self._batches.get(entry.name, ())
            yield Graded(entry, [g for batch in batches for g in self._state_file.games(batch.key)])

    def _all_batches(self) -> Iterator[Batch]:
        return itertools.chain.from_iterable(self._batches.values())

    def _pending(self) -> list[Batch]:
        done = self._state_file.keys()
        return [batch for batch in self._all_batches() if batch.key not in done]

    def _ready(self, opponent: Path | str, workspace: Workspace) -> Prepared | str:
        """An opponent that cannot start would hand every student a win."""
        if isinstance(opponent, str):
            return opponent
        ready = workspace.prepare(opponent)
        try:
            with ProcessPlayer(ready, ProcessLimits(self.setup.load_s, self.setup.memory_mib)) as p:
                p.load()
        except BotFailed as failure:
            raise bad_request(failure.fault.explain(f"the opponent {ready.name}")) from None
        return ready


def _by_name(opponents: Sequence[Path | str]) -> Mapping[str, Path | str]:
    bots = list(dict.fromkeys(opponents))
    names = [printable(bot if isinstance(bot, str) else bot_name(bot)) for bot in bots]
    return {
        f"{name} {number}" if names.count(name) > 1 else name: bot
        for number, (name, bot) in enumerate(zip(names, bots, strict=True), 1)
    }


def _sides(setup: GradingSetup, board: Board | None) -> list[list[int]]:
    options = setup.options | ({"board": board.text} if board else {})
    return seats_by_side(Referee(setup.game, options, 0).traits)
