"""Playing a tournament's rounds on all cores, keeping each match as it ends."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Executor, as_completed

import attrs

from highwater.runner.faults import Fault
from highwater.runner.referee import Referee
from highwater.runner.sandbox import Sandbox
from highwater.runner.workspace import Prepared, Workspace
from highwater.tools.parallel import uninterrupted, usable_cores, worker_pool
from highwater.tools.state_files import unusable
from highwater.tools.tournament.folder import Folder
from highwater.tools.tournament.records import MatchRecord, TournamentSetup
from highwater.tools.tournament.state_file import StateFile
from highwater.tools.tournament.table import Entrant, MatchJob, play_match
from highwater_games.tournaments import Pairing, Standing, Tournament, rules_of
from highwater_games.tournaments.lineup import seats_by_side


@attrs.frozen
class Forfeit:
    """One forfeited game."""

    fault: Fault
    where: str


class Run:
    """A tournament, from wherever its state file has got to."""

    def __init__(self, setup: TournamentSetup, folder: Folder, state_file: StateFile) -> None:
        self.setup, self._bots, self._state_file = setup, folder.bots, state_file
        self.passed_over = folder.passed_over
        self.sides = seats_by_side(Referee(setup.game, setup.options, 0).traits)
        """The seats that one bot plays, for each side."""
        self._moves: Counter[str] = Counter()
        self.records: list[MatchRecord] = []
        self.forfeits: dict[str, list[Forfeit]] = defaultdict(list)
        self._unloadable: dict[str, Fault | None] = {}
        try:
            for record in state_file.matches():
                self._note(record)
            self.tournament = self._tournament()
        except (ValueError, IndexError) as error:
            raise unusable(state_file.path, error) from None

    def play(
        self, jobs: int | None, sandbox: Sandbox | None = None
    ) -> Generator[MatchRecord, None, None]:
        """Play what is left. Close the iterator to stop the workers."""
        workers = min(jobs or usable_cores(), len(self._bots) // len(self.sides))
        crew = worker_pool(workers, pinned=True) if workers > 1 else contextlib.nullcontext()
        with Workspace(sandbox) as workspace, crew as pool:
            wanted = {} if self.tournament.finished else self._bots
            ready = {name: workspace.prepare(path) for name, path in wanted.items()}
            while not self.tournament.finished:
                tables = [self._table(pairing, ready) for pairing in self.tournament.pending]
                for record in _as_they_end(tables, pool):
                    with uninterrupted():
                        self._state_file.add(record)
                        self._note(record)
                    yield record
                self.tournament = self.tournament.after(
                    record.match(self.setup.lineup) for record in self.records[-len(tables) :]
                )
        self.records.sort(key=lambda record: (record.pairing.round, record.pairing.table))

    @property
    def games(self) -> int:
        return sum(len(record.games) for record in self.records)

    def standings(self) -> list[Standing]:
        """A bot that cannot play may still gain points, from opponents that fail before it does."""
        rows = sorted(
            self.tournament.standings(),
            key=lambda row: row.forfeits > 0 and not self._moves[row.name],
        )
        return [attrs.evolve(row, rank=place) for place, row in enumerate(rows, 1)]

    def rules(self) -> list[str]:
        has_teams = any(len(side) > 1 for side in self.sides)
        return [
            *rules_of(self.setup.format, self.setup.lineup),
            *["A bot plays a whole team, with a separate copy of itself in each seat."] * has_teams,
            "A bot that forfeits without ever making a legal move is placed below all others.",
        ]

    def distinct_forfeits(self, name: str) -> list[tuple[Forfeit, int]]:
        """The first game lost to each message, and how many were. The commonest comes first."""
        forfeits = self.forfeits.get(name, [])
        first = {forfeit.fault.message: forfeit for forfeit in reversed(forfeits)}
        counts = Counter(forfeit.fault.message for forfeit in forfeits)
        return [(first[message], count) for message, count in counts.most_common()]

    def main_fault(self, name: str) -> str | None:
        return next((forfeit.fault.message for forfeit, _ in self.distinct_forfeits(name)), None)

    def _tournament(self) -> Tournament:
        setup, lineup = self.setup, self.setup.lineup
        matches = [record.match(lineup) for record in self.records]
        return Tournament(
            setup.format, self._bots, setup.seed, matches, rounds=setup.rounds, lineup=lineup
        )

    def _table(self, pairing: Pairing, ready: Mapping[str, Prepared]) -> MatchJob:
        entrants = tuple(
            Entrant(name, ready[name], self._unloadable.get(name)) for name in pairing.names
        )
        return MatchJob(self.setup, pairing, entrants, self.sides)

    def _note(self, record: MatchRecord) -> None:
        self.records.append(record)
        pairing = record.pairing
        for name in pairing.names:
            opponents = ", ".join(other for other in pairing.names if other != name)
            faults = []
            for game, side in record.games_of(name):
                self._moves[name] += game.moves[side]
                faults.append(fault := game.faults[side])
                if fault:
                    seats = " and ".join(f"seat {seat}" for seat in self.sides[side])
                    where = f"Round {pairing.round} against {opponents}, {seats}."
                    self.forfeits[name].append(Forfeit(fault, where))
            # A fault with no board came before any move. One that hangs there would otherwise
            # hold up every round.
            never_loaded = all(fault and not fault.board for fault in faults)
            self._unloadable[name] = faults[0] if never_loaded else None


def _as_they_end(tables: list[MatchJob], pool: Executor | None) -> Iterator[MatchRecord]:
    """In any order, so that a bot that hangs holds up only its own match."""
    if pool is None:
        return map(play_match, tables)
    with uninterrupted():
        futures = [pool.submit(play_match, table) for table in tables]
    return (future.result() for future in as_completed(futures))
