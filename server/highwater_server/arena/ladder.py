"""The ladder: pairing those who wait, and rating their games."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import attrs

from highwater_protocol.arena import LADDER, Profile, ProfileQuery, RatedGame
from highwater_protocol.rest import ClockSetting
from highwater_protocol.values import Map
from highwater_server.arena.accounts import Account, Accounts
from highwater_server.arena.arranged import FORFEITS, ArrangedGame, ArrangedGames, GameSettings
from highwater_server.arena.documents import Documents
from highwater_server.arena.ratings import rate
from highwater_server.clock import Clock
from highwater_server.rooms.blocking_pool import BlockingPool

_SETTINGS = GameSettings(options={}, clock=ClockSetting(), show_up_s=60)
_FIRST_GAP = 150
_WIDENING_PER_S = 100
_REMATCH_DELAY_MS = 3000
"""Opponents rejoin the queue together, so without this delay they would meet nobody else."""
_CANDIDATES = 4


class Seeker(NamedTuple):
    id: str
    rating: float
    waited_ms: int
    last_opponent: str | None


def pair_off(seekers: list[Seeker]) -> list[tuple[str, str]]:
    """The nearest ratings first. The longer somebody has waited, the wider the gap may be."""
    ranked = sorted(seekers, key=lambda seeker: seeker.rating)
    offers = []
    for place, low in enumerate(ranked):
        for high in ranked[place + 1 : place + 1 + _CANDIDATES]:
            waited_ms = max(low.waited_ms, high.waited_ms)
            if low.last_opponent == high.id and high.last_opponent == low.id:
                waited_ms -= _REMATCH_DELAY_MS
            excess = high.rating - low.rating - _FIRST_GAP - _WIDENING_PER_S * waited_ms / 1000
            if waited_ms >= 0 and excess <= 0:
                offers.append((excess, low.id, high.id))
    free, pairs = {seeker.id for seeker in seekers}, []
    for _, first, second in sorted(offers):
        if first in free and second in free:
            free -= {first, second}
            pairs.append((first, second))
    return pairs


@attrs.frozen(eq=False)
class _QueueEntry:
    account: str
    since: int
    is_open: Callable[[], bool]


class Ladder:
    """The queue is the set of requests that are open now, so nobody absent is ever paired."""

    def __init__(
        self,
        documents: Documents,
        accounts: Accounts,
        games: ArrangedGames,
        clock: Clock,
        pool: BlockingPool,
    ) -> None:
        self._clock, self._pool = clock, pool
        self._documents, self._accounts, self._games = documents, accounts, games
        self._requests: list[_QueueEntry] = []
        self._last_opponents: dict[str, str] = {}

    @contextlib.contextmanager
    def queueing(self, account: str, is_open: Callable[[], bool]) -> Iterator[None]:
        self._requests.append(request := _QueueEntry(account, self._clock.now(), is_open))
        try:
            yield
        finally:
            self._requests.remove(request)

    def seekers(self) -> list[Seeker]:
        now, playing = self._clock.now(), self._games.on_ladder()
        since = {each.account: each.since for each in reversed(self._requests) if each.is_open()}
        accounts = [self._accounts.stored[each] for each in since if each not in playing]
        return [
            Seeker(
                each.id, each.rating.mean, now - since[each.id], self._last_opponents.get(each.id)
            )
            for each in accounts
        ]

    async def pair(self) -> None:
        for first, second in pair_off(self.seekers()):
            async with self._documents.writing():
                if not {first, second} & self._games.on_ladder():
                    await self._games.arrange(ArrangedGame(LADDER, [first, second]), _SETTINGS)
            self._last_opponents |= {first: second, second: first}

    async def record(self, room: str, arranged: ArrangedGame, result: Map) -> None:
        if None in result["outcomes"]:
            return
        players = [self._accounts.stored[player] for player in arranged.players]
        ratings = await self._pool.run(
            "arena", rate, players[0].rating, players[1].rating, result["outcomes"][0]
        )
        if not arranged.is_return and result["reason"] not in FORFEITS:
            await self._games.arrange(arranged.return_game(), _SETTINGS)
        for seat, before in enumerate(players):
            outcome, opponent = result["outcomes"][seat], players[1 - seat]
            after = attrs.evolve(
                before,
                rating=ratings[seat],
                wins=before.wins + (outcome == "win"),
                draws=before.draws + (outcome == "draw"),
                losses=before.losses + (outcome == "loss"),
            )
            game = RatedGame(
                number=after.games,
                room=room,
                opponent=opponent.id,
                opponent_name=opponent.name,
                outcome=outcome,
                reason=result["reason"],
                scores=[result["scores"][seat], result["scores"][1 - seat]],
                rating=after.view().rating,
                uncertainty=after.view().uncertainty,
            )
            self._accounts.put(after.id, after)
            self._documents.put(f"rated/{after.id}/{_sortable(game.number)}", game)

    def ranking(self) -> list[Account]:
        rated = (account for account in self._accounts.stored.values() if account.games)
        return sorted(rated, key=lambda account: (-account.rating.proven, account.id))

    async def profile(self, account: Account, query: ProfileQuery) -> Profile:
        before = _sortable(query.before or account.games + 1)
        games = await self._documents.page(RatedGame, f"rated/{account.id}/", before, query.limit)
        return Profile(account.view(), list(games.values()))


def _sortable(number: int) -> str:
    return f"{number:010}"
