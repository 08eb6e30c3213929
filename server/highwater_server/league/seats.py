"""League bots in live rooms: challenges, the ladder's lone players, and tournaments.

A runner plays such a seat over a socket, like any client. If it dies, the next takes the seat over.
"""

import hmac

import attrs

from highwater_games.engine.seat import Seat
from highwater_games.result import Result
from highwater_games.tournaments import Lineup
from highwater_protocol.arena import LADDER
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.league import Challenge, Job
from highwater_server import credentials
from highwater_server.arena.accounts import Account
from highwater_server.arena.arena import Arena
from highwater_server.arena.arranged import ArrangedGame, StandIns
from highwater_server.arena.documents import Collection
from highwater_server.arena.matchmaking import Seeker, seating
from highwater_server.arena.ratings import Rating
from highwater_server.league.bots import Bot, Bots
from highwater_server.league.entries import Entries
from highwater_server.league.pairing import opponents_near
from highwater_server.league.results import Results
from highwater_server.league.runners import SEATS_EACH, Runners
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.setup import prepare

_LONELY_MS = 5000
"""How long somebody waits on the ladder for a player who is present, before meeting a bot."""


@attrs.frozen
class LiveSeat:
    """Stored with its room, and removed with its runner's report."""

    game: str
    room: str
    account: str
    version: int | None
    seed: str
    """The room's, which with the store's salt gives the seat's token."""
    maker: str | None = None
    """The challenger's address."""


class LiveSeats(Collection[LiveSeat]):
    """By their jobs' ids."""

    def __init__(self, arena: Arena, runners: Runners) -> None:
        super().__init__(arena.documents, "league-seat/", LiveSeat)
        self._arena, self._runners = arena, runners

    def changed(self, old: LiveSeat | None, new: LiveSeat | None) -> None:
        self._runners.wake()
        if new is None:
            self._arena.work_soon()  # a tournament may be waiting for the space

    def add(self, seat: LiveSeat) -> None:
        self.put(f"{seat.room}-{seat.account}", seat)


class Seating(StandIns):
    def __init__(
        self,
        hub: Hub,
        arena: Arena,
        bots: Bots,
        runners: Runners,
        entries: Entries,
        results: Results,
    ) -> None:
        self._hub, self._arena, self._bots = hub, arena, bots
        self._runners, self._entries, self._results = runners, entries, results
        self.seats = LiveSeats(arena, runners)

    def job_for(self, job_id: str) -> Job:
        seat = self.seats.stored[job_id]
        bot = self._bots.for_job(self._bots.by_game[seat.game][seat.account], seat.version)
        token, own_seed = self._token(seat.seed, seat.account), credentials.new_seed()
        return Job(job_id, "seat", seat.game, [bot], own_seed, room=seat.room, token=token)

    async def challenge(self, bot: Bot, challenger: Seat, token: str, maker: str) -> Challenge:
        """An unrated room, in the open batch. House bots take any further seats."""
        settings, lineup = await self._arena.ladder.terms(bot.game)
        if not self._runners.having(bot.game):
            raise Refusal(Code.CLOSED, "no runner is connected, so the league's bots cannot play")
        own = sum(seat.maker == maker for seat in self.seats.stored.values())
        # One address gets four fifths of the seats at most, as it does of the rooms in memory.
        if own >= 4 * self._free(bot.game):
            message = "the runners have as many games as they can play: try again in a minute"
            raise Refusal(Code.RATE_LIMITED, message, retry_after=30)
        nobody, seed = credentials.digest(credentials.new_token("host")), credentials.new_seed()
        setup, game = await self._hub.blocking_pool.run(
            maker, prepare, settings.request(seed), nobody
        )
        setup = attrs.evolve(
            setup, custom=False, show_up_s=settings.show_up_s, maker=maker, no_rematch=True
        )
        name = self._arena.accounts.stored[bot.account].name
        seated = [challenger, Seat(name, True, self._digest(seed, bot.account))]
        seated += [Seat("House random", True, nobody, "random") for _ in range(lineup.size - 2)]
        room = await self._hub.create(setup, game, seated)
        self.seats.add(LiveSeat(bot.game, room.id, bot.account, bot.active, seed, maker))
        return Challenge(room.id, 0, token)

    # What the arena asks

    def entered(self, event: str, players: list[str]) -> dict[str, int | None]:
        versions = self._entries.of(event).versions
        return {player: versions[player] for player in players if versions.get(player)}

    def withdrawn(self, event: str, account: str | None) -> None:
        self._entries.remove(event, account)

    def has_space(self, arranged: ArrangedGame) -> bool:
        """Tournaments leave half of the seats for challenges and the ladder."""
        spare = self._runners.having(arranged.game) * SEATS_EACH // 2
        return not arranged.submitted or self._free(arranged.game) - spare >= len(
            arranged.submitted
        )

    def token_digest(self, arranged: ArrangedGame, account: str) -> str:
        return self._digest(arranged.seed, account)

    def seated(self, room: str, arranged: ArrangedGame) -> None:
        for account, version in arranged.submitted.items():
            self.seats.add(LiveSeat(arranged.game, room, account, version, arranged.seed))

    def anchor(self, game: str, account: str) -> Rating | None:
        bot = self._bots.find(game, account)
        return self._bots.rating(bot) if bot and self._bots.is_anchor(bot) else None

    def rated(
        self, arranged: ArrangedGame, players: list[Account], result: Result, lineup: Lineup
    ) -> None:
        for bot in self._results.tallied(arranged, players, result, lineup):
            self._bots.save(bot)

    def could_meet(self) -> list[str]:
        ladder = self._arena.ladder
        return [game for game in ladder.asked() if self._free(game) > 0 and ladder.seekers(game)]

    async def meet(self, game: str) -> None:
        ladder = self._arena.ladder
        settings, lineup = await ladder.terms(game)
        if all(each.waited_ms < _LONELY_MS for each in ladder.seekers(game)):
            return
        await self._bots.enrol_house_bots(game, lineup.size)
        async with self._arena.documents.writing():
            waiting = sorted(ladder.seekers(game), key=lambda each: -each.waited_ms)
            if not (present := waiting[: lineup.size - 1]) or present[0].waited_ms < _LONELY_MS:
                return
            ids, wanted = {each.id for each in present}, lineup.size - len(present)
            others = [bot for bot in self._bots.playing(game) if bot.account not in ids]
            bots = opponents_near(present[0].rating, others, wanted, self._bots)
            if len(bots) == wanted <= self._free(game):
                absent = [Seeker(bot.account, self._bots.rating(bot).mean, 0, None) for bot in bots]
                players = seating([*present, *absent], lineup)
                versions = {bot.account: bot.active for bot in bots}
                arranged = ArrangedGame(LADDER, players, game=game, submitted=versions)
                await self._arena.games.arrange(arranged, settings)

    def _free(self, game: str) -> int:
        return self._runners.having(game) * SEATS_EACH - len(self.seats.stored)

    def _token(self, seed: str, account: str) -> str:
        signed = hmac.digest(self._hub.store.salt, f"seat {seed} {account}".encode(), "sha256")
        return f"hw_seat_{signed.hex()}"

    def _digest(self, seed: str, account: str) -> str:
        return credentials.digest(self._token(seed, account))
