"""Which trial or rated game is played next."""

import heapq
import random
from collections import Counter
from collections.abc import Collection, Sequence

from highwater_protocol.league import Job, JobBot
from highwater_protocol.rest import ClockSetting
from highwater_server import credentials
from highwater_server.league.bots import Bot, Bots

_HALVING_GAP = 70
"""An opponent this many points further away is half as likely to be drawn."""


def opponents_near(rating: float, others: Sequence[Bot], count: int, bots: Bots) -> list[Bot]:
    """Games between near equals say the most. Gives fewer than `count` if there are fewer."""

    def lot(bot: Bot) -> float:  # the lowest lots are a weighted sample without replacement
        return random.expovariate(0.5 ** (abs(bots.rating(bot).mean - rating) / _HALVING_GAP))

    return heapq.nsmallest(count, others, lot)


class Pairer:
    """First a new version's first game, then trials, then whoever has played the fewest."""

    def __init__(self, bots: Bots, clock: ClockSetting) -> None:
        self._bots, self._clock = bots, clock
        self._attempts: dict[tuple[str, str], tuple[int, int]] = {}
        """Each bot's latest version on trial, and how often that trial has been handed out. One
        that keeps killing its runner must not hold up the rest."""

    def next_job(self, sizes: dict[str, int], out: Collection[Job], *, urgent: bool) -> Job | None:
        """`sizes` has the table size of each game on offer. `urgent` leaves out routine games."""
        busy = Counter((j.game, bot.player) for j in out if j.kind == "game" for bot in j.bots)
        on_trial = {(job.game, job.bots[0].player) for job in out if job.kind == "trial"}
        everyone = [bot for game in sizes for bot in self._bots.by_game[game].values()]

        def played(bot: Bot) -> int:
            return bot.games + busy[bot.game, bot.account]

        unsettled = [bot for bot in everyone if bot.plays and not self._bots.is_settled(bot)]
        neediest = min(unsettled, key=lambda bot: (played(bot), bot.active is None), default=None)
        is_new = neediest is not None and neediest.active is not None and not played(neediest)
        untried = [b for b in everyone if b.waiting and (b.game, b.account) not in on_trial]
        if untried and not is_new:
            first = min(untried, key=lambda bot: (self._tries(bot), bot.waiting[0].submitted_at))
            return self._trial(first, sizes[first.game])
        if neediest is not None and (is_new or not urgent):
            return self._game(neediest, sizes[neediest.game])
        return None

    def _tries(self, bot: Bot) -> int:
        number, tries = self._attempts.get((bot.game, bot.account), (0, 0))
        return tries if number == bot.waiting[0].number else 0

    def _trial(self, bot: Bot, size: int) -> Job:
        number = bot.waiting[0].number
        self._attempts[bot.game, bot.account] = number, self._tries(bot) + 1
        sparring = [JobBot("", "House random", house_bot="random")] * (size - 1)
        seated = [self._bots.for_job(bot, number), *sparring]
        return Job(credentials.new_seed(), "trial", bot.game, seated, *self._terms())

    def _game(self, bot: Bot, size: int) -> Job | None:
        others = [each for each in self._bots.playing(bot.game) if each is not bot]
        table = [bot, *opponents_near(self._bots.rating(bot).mean, others, size - 1, self._bots)]
        if len(table) < size:
            return None
        seated = [self._bots.for_job(each, each.active) for each in random.sample(table, size)]
        return Job(credentials.new_seed(), "game", bot.game, seated, *self._terms())

    def _terms(self) -> tuple[str, ClockSetting]:
        return credentials.new_seed(), self._clock
