"""Playing a trial or a rated game, and writing it down as the steps that the server will check."""

import contextlib
import math
import time
from collections.abc import Sequence
from typing import Any

from highwater.league.notes import notes_of
from highwater.runner.faults import Fault
from highwater.runner.offline import Played, play_game
from highwater.runner.players import Player, Prompt, Seating
from highwater_protocol.league import Job, JobReport, Step
from highwater_protocol.values import Map

_TRIAL_S = 15
"""A slow bot's trial ends after this much play, and it has passed."""


class _LongEnough(Exception):
    pass


class _Record:
    def __init__(self, seconds: float) -> None:
        self.asked: list[tuple[int, Any, Map]] = []
        """Each time that a bot was asked: its seat, its answer and its thought."""
        self.seconds_left = seconds


class _Recorded(Player):
    def __init__(self, player: Player, seat: int, record: _Record) -> None:
        self.name, self._player, self._seat, self._record = player.name, player, seat, record

    def begin(self, seating: Seating) -> None:
        self._player.begin(seating._replace(keeps_thoughts=True))

    def move(self, prompt: Prompt, time_left: float) -> Any:
        record, player, action, began = self._record, self._player, None, time.perf_counter()
        if record.seconds_left < 0 and any(seat == 0 for seat, _, _ in record.asked):
            raise _LongEnough
        try:
            return (action := player.move(prompt, time_left))
        finally:
            self.startup_s = player.startup_s
            record.seconds_left -= (spent_s := time.perf_counter() - began - player.startup_s)
            thought = {"seat": self._seat, "ms": round(spent_s * 1000, 2), **player.thought}
            record.asked.append((self._seat, action, thought))

    def end(self, result: Map) -> None:
        self._player.end(result)

    def close(self) -> None:
        self._player.close()


def play_whole_game(job: Job, players: Sequence[Player]) -> JobReport:
    record, played = _Record(_TRIAL_S if job.kind == "trial" else math.inf), None
    recorded = [_Recorded(player, seat, record) for seat, player in enumerate(players)]
    with contextlib.suppress(_LongEnough):
        played = play_game(*recorded, game=job.game, seed=job.seed, clock=job.clock)
    return _report(job, record, played)


def _report(job: Job, record: _Record, played: Played | None) -> JobReport:
    """A bot with a fault forfeited when it was last asked, or before the first move."""
    faults = played.faults if played else (None,) * len(job.bots)
    last = {seat: at for at, (seat, _, _) in enumerate(record.asked)}
    unstarted = {seat: fault for seat, fault in enumerate(faults) if fault and seat not in last}
    steps = [_forfeit(list(unstarted), next(iter(unstarted.values())))] if unstarted else []
    thoughts: list[dict[int, Map]] = [{} for _ in job.bots]
    for at, (seat, action, thought) in enumerate(record.asked):
        thoughts[seat][len(steps)] = thought
        fault = faults[seat] if at == last[seat] else None
        steps.append(_forfeit([seat], fault) if fault else Step([seat], action))
    names = (bot.name for bot in job.bots)
    return JobReport(list(map(notes_of, names, thoughts, faults)), steps)


def _forfeit(seats: list[int], fault: Fault) -> Step:
    return Step(seats, forfeit="timeout" if fault.kind == "timeout" else "forfeit")
