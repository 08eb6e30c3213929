"""Hosted tournaments. Only entries and results are stored: pairings follow from those."""

import asyncio
from collections import defaultdict

import attrs

from highwater_games.tournaments import GameResult, Match, Pairing, Tournament
from highwater_protocol.arena import NewTournament
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import Status
from highwater_protocol.values import Map
from highwater_server import credentials
from highwater_server.arena.fixtures import FORFEITS, Fixture, Fixtures, Terms
from highwater_server.arena.ledger import Ledger, Shelf

_MOST_ENTRANTS = {"round-robin": 64, "swiss": 512, "knockout": 512}
_NEITHER_CAME = GameResult.forfeited((True, True))


@attrs.frozen
class Hosted:
    id: str
    asked: NewTournament
    organiser: str
    made_at: int
    seed: str = attrs.Factory(credentials.new_seed)
    status: Status = "waiting"
    entrants: list[str] = attrs.Factory(list)
    round: int = 0
    rounds: int = 0


@attrs.frozen
class Meeting:
    """A pairing that has begun."""

    tournament: str
    pairing: Pairing
    rooms: list[str]
    games: list[GameResult] = attrs.Factory(list)

    @property
    def match(self) -> Match | None:
        return Match(self.pairing, self.games) if len(self.games) == 2 else None


@attrs.frozen
class Position:
    """A tournament that has started, as of one moment."""

    tournament: Tournament
    meetings: dict[Pairing, Meeting]


def terms_of(asked: NewTournament) -> Terms:
    return Terms(asked.options, asked.clock, asked.show_up_s)


class _Meetings(Shelf[Meeting]):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger, "meeting/", Meeting)
        self.by_tournament: dict[str, dict[Pairing, Meeting]] = defaultdict(dict)
        self.positions: dict[str, asyncio.Future[Position]] = {}
        """Worked out on demand, and forgotten at the next change."""

    def changed(self, old: Meeting | None, new: Meeting | None) -> None:
        if old is not None:
            del self.by_tournament[old.tournament][old.pairing]
            self.positions.pop(old.tournament, None)
        if new is not None:
            self.by_tournament[new.tournament][new.pairing] = new
            self.positions.pop(new.tournament, None)


class Tournaments(Shelf[Hosted]):
    def __init__(self, ledger: Ledger, fixtures: Fixtures) -> None:
        super().__init__(ledger, "tournament/", Hosted)
        self._fixtures, self._meetings = fixtures, _Meetings(ledger)
        self._running: dict[str, bool] = {}
        """Whether each running tournament is known to have all of its round's rooms."""

    async def load(self) -> None:
        await self._meetings.load()
        await super().load()

    def changed(self, old: Hosted | None, new: Hosted | None) -> None:
        if new is not None and new.status == "playing":
            self._running[new.id] = False
        elif old is not None:
            self._running.pop(old.id, None)
            self._fixtures.wake(old.entrants)

    def find(self, tournament_id: str) -> Hosted:
        if (hosted := self.stored.get(tournament_id.upper())) is None:
            raise Refusal(Code.NOT_FOUND, "there is no such tournament: check the code")
        return hosted

    def create(self, asked: NewTournament, organiser: str) -> Hosted:
        while (new_id := credentials.new_room_id()) in self.stored:
            pass
        return self._keep(Hosted(new_id, asked, organiser, self._ledger.hub.clock.now()))

    def enter(self, hosted: Hosted, account: str) -> Hosted:
        if account in hosted.entrants:
            return hosted
        _require_waiting(hosted)
        if len(hosted.entrants) >= (most := _MOST_ENTRANTS[hosted.asked.format]):
            raise Refusal(Code.ROOM_FULL, f"this tournament is full, with {most} players")
        return self._keep(attrs.evolve(hosted, entrants=[*hosted.entrants, account]))

    def withdraw(self, hosted: Hosted, account: str) -> None:
        _require_waiting(hosted)
        self._keep(attrs.evolve(hosted, entrants=[e for e in hosted.entrants if e != account]))

    def start(self, hosted: Hosted) -> Hosted:
        if hosted.status != "waiting":
            return hosted
        rounds = _position(hosted, {}).tournament.rounds
        return self._keep(attrs.evolve(hosted, status="playing", round=1, rounds=rounds))

    def delete(self, hosted: Hosted) -> None:
        for pairing in self._meetings.by_tournament[hosted.id]:
            self._meetings.put(_key(hosted.id, pairing), None)
        self.put(hosted.id, None)

    async def position(self, hosted: Hosted) -> Position:
        positions = self._meetings.positions
        if hosted.id not in positions:
            meetings = self._meetings.by_tournament[hosted.id].copy()
            positions[hosted.id] = asyncio.create_task(
                self._ledger.hub.blocking_pool.run("standings", _position, hosted, meetings)
            )
        return await asyncio.shield(positions[hosted.id])

    def due(self) -> list[str]:
        """The tournaments that have a round to begin or to finish arranging, or are over."""
        playing = {fixture.event for fixture in self._fixtures.stored.values()}
        return [each for each, ready in self._running.items() if not (ready and each in playing)]

    async def advance(self, tournament_id: str) -> None:
        async with self._ledger.writing():
            if tournament_id not in self._running:
                return
            hosted = self.stored[tournament_id]
            now = (await self.position(hosted)).tournament
            status: Status = "finished" if now.finished else "playing"
            self._keep(attrs.evolve(hosted, status=status, round=now.round))
        for pairing in now.pending:
            key = _key(hosted.id, pairing)
            async with self._ledger.writing():
                if hosted.id in self._running and key not in self._meetings.stored:
                    fixture = Fixture(hosted.id, [*pairing.seats(0)], key, now.board_seed(pairing))
                    room = await self._fixtures.arrange(fixture, terms_of(hosted.asked))
                    self._meetings.put(key, Meeting(hosted.id, pairing, [room]))
        if hosted.id in self._running:
            self._running[hosted.id] = True

    async def record(self, fixture: Fixture, result: Map) -> None:
        if (meeting := self._meetings.stored.get(fixture.match)) is None:
            return  # the tournament has been deleted
        rooms, games = meeting.rooms, [*meeting.games, _game_result(result)]
        if not fixture.is_return:
            terms = terms_of(self.stored[fixture.event].asked)
            rooms = [*rooms, await self._fixtures.arrange(fixture.return_game(), terms)]
        elif all(game.forfeits[0] and not any(game.scores) for game in games):
            # Each failed to open a game, so neither has shown any sign of being there.
            games = [_NEITHER_CAME, _NEITHER_CAME]
        self._meetings.put(fixture.match, attrs.evolve(meeting, rooms=rooms, games=games))

    def _keep(self, hosted: Hosted) -> Hosted:
        self.put(hosted.id, hosted)
        return hosted


def _key(tournament_id: str, pairing: Pairing) -> str:
    return f"{tournament_id}/{pairing.round}/{pairing.table}"


def _position(hosted: Hosted, meetings: dict[Pairing, Meeting]) -> Position:
    asked, matches = hosted.asked, [match for each in meetings.values() if (match := each.match)]
    tournament = Tournament(
        asked.format, hosted.entrants, hosted.seed, matches, rounds=asked.rounds
    )
    return Position(tournament, meetings)


def _game_result(result: Map) -> GameResult:
    if result["reason"] in FORFEITS:
        forfeits = [outcome == "loss" for outcome in result["outcomes"]]
        return GameResult.forfeited(forfeits, result["scores"])
    return GameResult(result["winner"], result["scores"])


def _require_waiting(hosted: Hosted) -> None:
    if hosted.status != "waiting":
        raise Refusal(Code.CLOSED, "this tournament has started, so its entries are closed")
