"""Hosted tournaments. Only entries and results are stored: pairings follow from those."""

import asyncio
from collections import defaultdict

import attrs

from highwater_games.result import ranks_of
from highwater_games.tournaments import HEAD_TO_HEAD, GameResult, Lineup, Match, Pairing, Tournament
from highwater_protocol.arena import NewTournament
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import Status
from highwater_protocol.shapes import when_set
from highwater_server import credentials
from highwater_server.arena.arranged import ArrangedGame, ArrangedGames, Ending, GameSettings
from highwater_server.arena.documents import Collection, Documents
from highwater_server.clock import Clock
from highwater_server.rooms.blocking_pool import BlockingPool
from highwater_server.rooms.journal import unavailable
from highwater_server.rooms.news import News

_MOST_ENTRANTS = {"round-robin": 64, "swiss": 512, "knockout": 512}


@attrs.frozen
class HostedTournament:
    id: str
    asked: NewTournament
    organiser: str
    made_at: int
    seed: str = attrs.Factory(credentials.new_seed)
    status: Status = "waiting"
    entrants: list[str] = attrs.Factory(list)
    round: int = 0
    rounds: int = 0
    lineup: Lineup = when_set("As the game had it when the tournament was made", HEAD_TO_HEAD)

    @property
    def settings(self) -> GameSettings:
        organiser = None if self.organiser in self.entrants else self.organiser
        return attrs.evolve(settings_of(self.asked), organiser=organiser)


@attrs.frozen
class StartedMatch:
    """A pairing that has begun."""

    tournament: str
    pairing: Pairing
    rooms: list[str]
    games: list[GameResult] = attrs.Factory(list)


@attrs.frozen
class TournamentState:
    """A tournament that has started, as of one moment."""

    tournament: Tournament
    begun: dict[Pairing, StartedMatch]


async def is_kept(documents: Documents, event: str) -> bool:
    """Whether ratings or standings still refer to an event's games. Any node can tell."""
    if not credentials.is_room_id(event):
        return True
    return bool(await documents.page(HostedTournament, f"tournament/{event}", None, 1))


def settings_of(asked: NewTournament) -> GameSettings:
    return GameSettings(asked.game, asked.options, asked.clock, asked.show_up_s)


class _StartedMatches(Collection[StartedMatch]):
    def __init__(self, documents: Documents, news: News) -> None:
        super().__init__(documents, "meeting/", StartedMatch)
        self._news = news
        self.by_tournament: dict[str, dict[Pairing, StartedMatch]] = defaultdict(dict)
        self.states: dict[str, asyncio.Future[TournamentState]] = {}
        """Worked out on demand, and forgotten at the next change."""

    def changed(self, old: StartedMatch | None, new: StartedMatch | None) -> None:
        if old is not None:
            del self.by_tournament[old.tournament][old.pairing]
            self.states.pop(old.tournament, None)
        if new is not None:
            self.by_tournament[new.tournament][new.pairing] = new
            self.states.pop(new.tournament, None)
            if old is not None and old != new:
                self._news.tell_accounts(new.pairing.names)


class Tournaments(Collection[HostedTournament]):
    def __init__(
        self,
        documents: Documents,
        games: ArrangedGames,
        clock: Clock,
        pool: BlockingPool,
        news: News,
    ) -> None:
        self._clock, self._pool, self._news = clock, pool, news
        super().__init__(documents, "tournament/", HostedTournament)
        self._games, self._matches = games, _StartedMatches(documents, news)
        self._running: dict[str, bool] = {}
        """Whether each running tournament is known to have all of its round's rooms."""

    async def load(self) -> None:
        await self._matches.load()
        await super().load()

    def changed(self, old: HostedTournament | None, new: HostedTournament | None) -> None:
        before, after = ({*each.entrants} if each else set() for each in (old, new))
        is_same_stage = old and new and (old.status, old.round) == (new.status, new.round)
        self._news.tell_accounts(before ^ after if is_same_stage else before | after)
        if new is not None and new.status == "playing":
            self._running[new.id] = False
        elif old is not None:
            self._running.pop(old.id, None)
            self._games.wake(old.entrants)

    def find(self, tournament_id: str) -> HostedTournament:
        if (hosted := self.stored.get(tournament_id.upper())) is None:
            raise Refusal(Code.NOT_FOUND, "there is no such tournament: check the code")
        return hosted

    def create(
        self, asked: NewTournament, lineup: Lineup, organiser: str, maker: str
    ) -> HostedTournament:
        while (new_id := credentials.new_room_id()) in self.stored:
            pass
        self._games.tournament_rooms.charge(new_id, maker)
        return self._save(
            HostedTournament(new_id, asked, organiser, self._clock.now(), lineup=lineup)
        )

    def enter(self, hosted: HostedTournament, account: str) -> HostedTournament:
        if account in hosted.entrants:
            return hosted
        _require_waiting(hosted)
        if len(hosted.entrants) >= (most := _MOST_ENTRANTS[hosted.asked.format]):
            raise Refusal(Code.ROOM_FULL, f"this tournament is full, with {most} players")
        return self._save(attrs.evolve(hosted, entrants=[*hosted.entrants, account]))

    def withdraw(self, hosted: HostedTournament, account: str) -> None:
        _require_waiting(hosted)
        self._games.stand_ins.withdrawn(hosted.id, account)
        self._save(attrs.evolve(hosted, entrants=[e for e in hosted.entrants if e != account]))

    def start(self, hosted: HostedTournament) -> HostedTournament:
        if hosted.status != "waiting":
            return hosted
        rounds = _state(hosted, {}).tournament.rounds
        return self._save(attrs.evolve(hosted, status="playing", round=1, rounds=rounds))

    def delete(self, hosted: HostedTournament) -> None:
        matches = self._matches.by_tournament[hosted.id]
        rooms = [room for started in matches.values() for room in started.rooms]
        self._games.tournament_rooms.disown(hosted.id, rooms)
        for pairing in matches:
            self._matches.put(_key(hosted.id, pairing), None)
        self._games.stand_ins.withdrawn(hosted.id, None)
        self.put(hosted.id, None)

    async def state(self, hosted: HostedTournament) -> TournamentState:
        states = self._matches.states
        if hosted.id not in states:
            begun = self._matches.by_tournament[hosted.id].copy()
            states[hosted.id] = asyncio.create_task(
                self._pool.run("standings", _state, hosted, begun)
            )
        return await asyncio.shield(states[hosted.id])

    def due(self) -> list[str]:
        """The tournaments that have a round to begin or to finish arranging, or are over."""
        playing = {arranged.event for arranged in self._games.stored.values()}
        return [each for each, ready in self._running.items() if not (ready and each in playing)]

    async def advance(self, tournament_id: str) -> None:
        async with self._documents.writing():
            if tournament_id not in self._running:
                return
            hosted = self.stored[tournament_id]
            now = (await self.state(hosted)).tournament
            status: Status = "finished" if now.finished else "playing"
            self._save(attrs.evolve(hosted, status=status, round=now.round))
        has_all = True
        for pairing in now.pending:
            key = _key(hosted.id, pairing)
            async with self._documents.writing():
                if hosted.id in self._running and key not in self._matches.stored:
                    seed, game = now.board_seed(pairing), hosted.asked.game
                    arranged = ArrangedGame(hosted.id, [*pairing.names], key, seed, game=game)
                    submitted = self._games.stand_ins.entered(hosted.id, arranged.players)
                    arranged = attrs.evolve(arranged, submitted=submitted)
                    if not self._games.stand_ins.has_space(arranged):
                        has_all = False
                        continue
                    room = await self._games.arrange(arranged, hosted.settings)
                    self._matches.put(key, StartedMatch(hosted.id, pairing, [room]))
        if hosted.id in self._running:
            self._running[hosted.id] = has_all

    async def record(self, arranged: ArrangedGame, ending: Ending) -> None:
        if (started := self._matches.stored.get(arranged.match)) is None:
            return  # the tournament has been deleted
        hosted = self.stored[arranged.event]
        lineup = hosted.lineup
        rooms, games = started.rooms, [*started.games, _game_result(ending, lineup)]
        if len(games) < len(lineup.shifts):
            players = started.pairing.seats(lineup.shifts[len(games)])
            following = arranged.return_game(lineup, [*players])
            rooms = [*rooms, await self._games.arrange(following, hosted.settings)]
        elif await self._nobody_came(Match(started.pairing, games, lineup), rooms):
            games = [GameResult.forfeited([True] * lineup.size)] * len(games)
        self._matches.put(arranged.match, attrs.evolve(started, rooms=rooms, games=games))

    async def play_again(self, arranged: ArrangedGame) -> None:
        """In place of a void game, if it was a tournament's."""
        if (started := self._matches.stored.get(arranged.match)) is None:
            return
        if not self._games.stand_ins.has_space(arranged):
            raise unavailable("no runner can play this game yet")
        hosted = self.stored[arranged.event]
        again = arranged.return_game(hosted.lineup, arranged.players)
        room = await self._games.arrange(again, hosted.settings)
        self._games.tournament_rooms.discard(started.rooms[-1])
        self._matches.put(arranged.match, attrs.evolve(started, rooms=[*started.rooms[:-1], room]))

    async def _nobody_came(self, match: Match, rooms: list[str]) -> bool:
        """Whoever sits after an absentee wins without moving, which shows only over the match."""
        if not all(side.forfeits for side in match.sides):
            return False
        return all([await self._games.nobody_moved(room) for room in rooms])

    def _save(self, hosted: HostedTournament) -> HostedTournament:
        self.put(hosted.id, hosted)
        return hosted


def _key(tournament_id: str, pairing: Pairing) -> str:
    return f"{tournament_id}/{pairing.round}/{pairing.table}"


def _state(hosted: HostedTournament, begun: dict[Pairing, StartedMatch]) -> TournamentState:
    asked, lineup = hosted.asked, hosted.lineup
    over = (each for each in begun.values() if len(each.games) == len(lineup.shifts))
    matches = [Match(each.pairing, each.games, lineup) for each in over]
    tournament = Tournament(
        asked.format, hosted.entrants, hosted.seed, matches, rounds=asked.rounds, lineup=lineup
    )
    return TournamentState(tournament, begun)


def _game_result(ending: Ending, lineup: Lineup) -> GameResult:
    result = ending.result
    return GameResult.ranked(ranks_of(result, lineup.teams), result.scores, ending.forfeits)


def _require_waiting(hosted: HostedTournament) -> None:
    if hosted.status != "waiting":
        raise Refusal(Code.CLOSED, "this tournament has started, so its entries are closed")
