"""The ladders, one for each game: pairing those who wait, and rating their games."""

import contextlib
from collections.abc import Callable, Iterator
from typing import cast

import attrs

from highwater_games.result import Result, ranks_of
from highwater_games.tournaments import Lineup
from highwater_protocol.arena import (
    LADDER,
    LadderQuery,
    Leaderboard,
    Outcome,
    Profile,
    ProfileQuery,
    RatedGame,
    TableMate,
)
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import USUAL_CLOCK
from highwater_server.arena.accounts import Account, Accounts
from highwater_server.arena.arranged import (
    ArrangedGame,
    ArrangedGames,
    Ending,
    GameSettings,
    try_out,
)
from highwater_server.arena.documents import Documents
from highwater_server.arena.matchmaking import Seeker, group_off, seating
from highwater_server.arena.ratings import Rating, rate
from highwater_server.clock import Clock
from highwater_server.rooms.blocking_pool import BlockingPool

_SHOW_UP_S = 60


@attrs.frozen(eq=False)
class _QueueEntry:
    account: str
    game: str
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
        self._last_opponents: dict[tuple[str, str], str] = {}
        self._terms: dict[str, tuple[GameSettings, Lineup]] = {}

    async def terms(self, game: str) -> tuple[GameSettings, Lineup]:
        """How a game is played on its ladder. Refuses a game that has none."""
        if game not in self._terms:
            usual = GameSettings(game, {}, USUAL_CLOCK, _SHOW_UP_S)
            self._terms[game] = await self._pool.run("ladder", try_out, usual)
        return self._terms[game]

    @contextlib.contextmanager
    def queueing(self, account: str, game: str, is_open: Callable[[], bool]) -> Iterator[None]:
        """Ask for the game's `terms` first."""
        self._requests.append(request := _QueueEntry(account, game, self._clock.now(), is_open))
        try:
            yield
        finally:
            self._requests.remove(request)

    def seekers(self, game: str = DEFAULT_GAME) -> list[Seeker]:
        now, playing = self._clock.now(), self._games.on_ladder(game)
        asking = (each for each in reversed(self._requests) if each.game == game and each.is_open())
        since = {each.account: each.since for each in asking if each.account not in playing}
        return [
            Seeker(
                account,
                self._accounts.stored[account].record(game).rating.mean,
                now - since[account],
                self._last_opponents.get((game, account)),
            )
            for account in since
        ]

    def asked(self) -> set[str]:
        return {each.game for each in self._requests}

    def could_pair(self) -> list[str]:
        """The games for which enough are waiting."""
        return [g for g in self.asked() if len(self.seekers(g)) >= self._terms[g][1].size]

    async def pair(self, game: str) -> None:
        settings, lineup = await self.terms(game)
        for group in group_off(self.seekers(game), lineup.size):
            players = seating(group, lineup)
            async with self._documents.writing():
                if self._games.on_ladder(game).isdisjoint(players):
                    await self._games.arrange(ArrangedGame(LADDER, players, game=game), settings)
            for seat, player in enumerate(players):
                self._last_opponents[game, player] = players[(seat + 1) % len(players)]

    async def record(self, room: str, arranged: ArrangedGame, ending: Ending) -> None:
        game, result = arranged.game, ending.result
        if None in result.outcomes:
            return
        settings, lineup = await self.terms(game)
        ratings = await self.ratings_after(arranged, ending)
        if lineup.size == 2 and not arranged.is_return and not any(ending.forfeits):
            swapped = arranged.return_game(lineup, arranged.players[::-1])
            await self._games.arrange(swapped, settings)
        players = self.put_ratings(room, arranged, ending, ratings, lineup)
        self._games.stand_ins.rated(arranged, players, result, lineup)

    async def ratings_after(self, arranged: ArrangedGame, ending: Ending) -> list[Rating]:
        game, (_, lineup) = arranged.game, await self.terms(arranged.game)
        anchors = [self._games.stand_ins.anchor(game, player) for player in arranged.players]
        before = [
            anchor or self._accounts.stored[player].record(game).rating
            for anchor, player in zip(anchors, arranged.players, strict=True)
        ]
        ranks = ranks_of(ending.result, lineup.teams)
        after = await self._pool.run("arena", rate, before, ranks, lineup.teams, ending.left)
        return [anchor or rating for anchor, rating in zip(anchors, after, strict=True)]

    def put_ratings(
        self,
        room: str,
        arranged: ArrangedGame,
        ending: Ending,
        ratings: list[Rating],
        lineup: Lineup,
    ) -> list[Account]:
        """Gives the accounts as they will be stored."""
        game, result = arranged.game, ending.result
        players = [self._accounts.stored[player] for player in arranged.players]
        for seat, player in enumerate(players):
            record = player.record(game).after(cast(Outcome, result.outcomes[seat]), ratings[seat])
            players[seat] = player.with_record(game, record)
            self._accounts.put(player.id, players[seat])
            rated = _rated_game(room, game, players, seat, result, lineup)
            self._documents.put(_history(player, game) + _sortable(rated.number), rated)
        return players

    def forget(self, account: Account, game: str, number: int) -> None:
        """Take a game out of an account's history. Its record still counts it."""
        self._documents.put(_history(account, game) + _sortable(number), None)

    async def leaderboard(self, query: LadderQuery) -> Leaderboard:
        game = query.game
        settings, lineup = await self.terms(game)
        page, total = self._accounts.ranked(game, query.offset, query.limit)
        players, waiting = [each.view(game) for each in page], len(self.seekers(game))
        return Leaderboard(players, total, waiting, game, lineup.size, settings.clock)

    async def profile(self, account: Account, query: ProfileQuery) -> Profile:
        game, ladders = query.game, list(account.records())
        if game not in ladders:  # a record outlasts its game's package
            await self.terms(game)
        before = _sortable(query.before or account.record(game).games + 1)
        games = await self._documents.page(RatedGame, _history(account, game), before, query.limit)
        return Profile(account.view(game), list(games.values()), ladders)


def _rated_game(
    room: str, game: str, players: list[Account], seat: int, result: Result, lineup: Lineup
) -> RatedGame:
    """As the player in `seat` saw it, whose account already has the new rating."""
    ranks, opponents = ranks_of(result, lineup.teams), lineup.opponents(seat)
    others = sorted(set(range(lineup.size)) - {seat}, key=ranks.__getitem__)
    best, after = players[min(opponents, key=ranks.__getitem__)], players[seat].view(game)
    rated = RatedGame(
        number=players[seat].record(game).games,
        room=room,
        opponent=best.id,
        opponent_name=best.name,
        outcome=cast(Outcome, result.outcomes[seat]),
        reason=result.reason,
        scores=[result.scores[each] for each in (seat, *others)],
        rating=after.rating,
        uncertainty=after.uncertainty,
    )
    if lineup.size == 2:
        return rated
    mates = (
        TableMate(players[n].id, players[n].name, ranks[n], n not in opponents) for n in others
    )
    return attrs.evolve(rated, rank=ranks[seat], others=tuple(mates))


def _history(account: Account, game: str) -> str:
    """The prefix of an account's rated games. The default game's is that of version 1."""
    return f"rated/{account.id}/" if game == DEFAULT_GAME else f"rated-in/{game}/{account.id}/"


def _sortable(number: int) -> str:
    return f"{number:010}"
