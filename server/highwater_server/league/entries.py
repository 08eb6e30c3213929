"""Submitted bots in hosted tournaments. An entry follows its bot's versions until it is frozen."""

import time
from collections.abc import Callable

import attrs

from highwater_protocol.errors import Code, Refusal
from highwater_server.arena.documents import Collection, Documents
from highwater_server.arena.tournaments import HostedTournament, Tournaments
from highwater_server.league.bots import Bot, Bots

PREFIX = "league-entries/"


@attrs.frozen
class EntryList:
    deadline: int | None = None
    versions: dict[str, int | None] = attrs.Factory(dict)
    """By account: its latest working version from before the deadline."""


class Entries(Collection[EntryList]):
    """By tournament."""

    def __init__(self, documents: Documents, tournaments: Tournaments, bots: Bots) -> None:
        super().__init__(documents, PREFIX, EntryList)
        self._tournaments, self._bots = tournaments, bots
        self.wall_time: Callable[[], float] = time.time
        """A class's deadline is a date, which comes whether or not the server is running."""

    def of(self, tournament_id: str) -> EntryList:
        return self.stored.get(tournament_id, EntryList())

    def is_frozen(self, hosted: HostedTournament, entries: EntryList | None = None) -> bool:
        deadline = (entries or self.of(hosted.id)).deadline
        return hosted.status != "waiting" or (deadline is not None and self.wall_time() > deadline)

    def enter(self, hosted: HostedTournament, bot: Bot) -> None:
        entries = self.of(hosted.id)
        if bot.account in entries.versions:
            return
        if self.is_frozen(hosted):
            raise Refusal(Code.CLOSED, "this tournament's entries were frozen at its deadline")
        self._tournaments.enter(hosted, bot.account)
        self._update(hosted.id, entries, [bot])

    def set_deadline(self, hosted: HostedTournament, at: int | None) -> None:
        if hosted.status != "waiting":
            raise Refusal(Code.CLOSED, "this tournament has started, so its entries are frozen")
        entries, bots = self.of(hosted.id), self._bots.by_game[hosted.asked.game]
        entered = [bots[account] for account in entries.versions]
        self._update(hosted.id, attrs.evolve(entries, deadline=at), entered)

    def follow(self, bot: Bot) -> None:
        """A version that was in time counts even if its trial ends after the deadline."""
        for hosted, entries in self._entered(bot):
            if hosted.status == "waiting":
                self._update(hosted.id, entries, [bot])

    def remove(self, tournament_id: str, account: str | None) -> None:
        if (entries := self.stored.get(tournament_id)) is not None:
            versions = {each: v for each, v in entries.versions.items() if each != account}
            self.put(tournament_id, attrs.evolve(entries, versions=versions) if account else None)

    def pinned(self, bot: Bot) -> set[int | None]:
        return {entries.versions[bot.account] for _, entries in self._entered(bot)}

    def _entered(self, bot: Bot) -> list[tuple[HostedTournament, EntryList]]:
        return [
            (hosted, entries)
            for key, entries in self.stored.items()
            if bot.account in entries.versions
            and (hosted := self._tournaments.stored.get(key))
            and hosted.asked.game == bot.game
        ]

    def _update(self, tournament_id: str, entries: EntryList, bots: list[Bot]) -> None:
        versions = {bot.account: _latest_by(bot, entries.deadline) for bot in bots}
        self.put(tournament_id, attrs.evolve(entries, versions=entries.versions | versions))


def _latest_by(bot: Bot, deadline: int | None) -> int | None:
    working = (each.shown for each in bot.versions if each.shown.status == "working")
    in_time = (each for each in working if deadline is None or each.submitted_at <= deadline)
    return max((each.number for each in in_time), default=None)
