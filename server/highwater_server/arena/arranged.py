"""Games that the server arranges between accounts, and the long poll for an account's next one.

An `ArrangedGame` is stored in the commit that makes its room, and removed in the commit that counts
its result. That makes each result count exactly once, whenever the server is killed.
"""

import asyncio
from collections.abc import Callable
from typing import Protocol

import attrs

from highwater_games import running
from highwater_games.engine.inputs import NoShow, TimeOut
from highwater_games.engine.seat import Seat
from highwater_games.registry import find_game
from highwater_games.result import Result
from highwater_games.tournaments import Lineup
from highwater_protocol.arena import LADDER, NextGame
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.rest import USUAL_CLOCK, ClockSetting, NewRoom
from highwater_protocol.shapes import when_set
from highwater_protocol.values import Map
from highwater_server import credentials
from highwater_server.arena.accounts import Account, Accounts
from highwater_server.arena.documents import Collection, Documents
from highwater_server.arena.ratings import Rating
from highwater_server.arena.tournament_rooms import TournamentRooms
from highwater_server.clock import wait_for_news
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.saving import entries_of
from highwater_server.rooms.setup import prepare
from highwater_server.settings import LONG_POLL_MS

FORFEITS = ("no_show", "timeout", "removed")
"""The endings in which the loser has probably gone, or was sent away."""


@attrs.frozen
class GameSettings:
    game: str
    options: Map
    clock: ClockSetting
    show_up_s: int
    organiser: str | None = None
    """An account that plays no part in the event, and so may see everything during play."""

    def request(self, seed: str) -> NewRoom:
        return NewRoom(self.game, self.options, seed, clock=self.clock)


def try_out(asked: GameSettings) -> tuple[GameSettings, Lineup]:
    """Refuse what cannot be competed in, and settle the clock. Call it off the loop."""
    game = running.start(find_game(asked.game), asked.options, credentials.new_seed())
    lineup = Lineup.of(game)
    if asked.clock is USUAL_CLOCK:
        # Without some clock, one absent player would hold up the rest for ever.
        asked = attrs.evolve(asked, clock=game.traits(game.options).clock or ClockSetting())
    prepare(asked.request(credentials.new_seed()), "")
    return asked, lineup


@attrs.frozen
class Ending:
    result: Result
    left: list[int]
    """The seats that the game went on without."""

    @property
    def forfeits(self) -> list[bool]:
        ended_by_forfeit = self.result.reason in FORFEITS
        return [
            seat in self.left or (ended_by_forfeit and outcome == "loss")
            for seat, outcome in enumerate(self.result.outcomes)
        ]


@attrs.frozen
class ArrangedGame:
    event: str
    players: list[str]
    """Accounts' ids, by seat."""
    match: str = ""
    """Which of a tournament's matches it belongs to."""
    seed: str = attrs.Factory(credentials.new_seed)
    is_return: bool = False
    game: str = when_set("The game's name", DEFAULT_GAME)
    submitted: dict[str, int | None] = when_set(
        "The players for whom a league bot plays, with its version", attrs.Factory(dict)
    )
    failed: tuple[str, ...] = when_set("Those of them whose runner has reported a fault", ())

    @property
    def present(self) -> list[str]:
        """The players who take their own seats."""
        return [player for player in self.players if player not in self.submitted]

    @property
    def submitted_seats(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player in self.submitted]

    def return_game(self, lineup: Lineup, players: list[str]) -> "ArrangedGame":
        """A finished room shows its seed, so a game with secrets needs a fresh one."""
        seed = credentials.new_seed() if lineup.secrets else self.seed
        return attrs.evolve(self, players=players, seed=seed, is_return=True, failed=())


class StandIns(Protocol):
    """What the arena asks of the league, whose bots play for accounts that are not there."""

    def entered(self, event: str, players: list[str]) -> dict[str, int | None]:
        """The `submitted` of a game in a tournament."""

    def withdrawn(self, event: str, account: str | None) -> None:
        """An entrant has left a tournament, or with None it has been deleted."""

    def has_space(self, arranged: ArrangedGame) -> bool:
        """Whether runners could play its seats now. If not, the arena is woken when they can."""

    def token_digest(self, arranged: ArrangedGame, account: str) -> str: ...

    def seated(self, room: str, arranged: ArrangedGame) -> None:
        """Called in the commit that makes the room."""

    def anchor(self, game: str, account: str) -> Rating | None:
        """A rating that no game changes."""

    def rated(
        self, arranged: ArrangedGame, players: list[Account], result: Result, lineup: Lineup
    ) -> None:
        """Called in the commit that rates a game."""

    def could_meet(self) -> list[str]:
        """The games on whose ladders somebody waits who might be given a bot to play."""

    async def meet(self, game: str) -> None: ...


class ArrangedGames(Collection[ArrangedGame]):
    """By their rooms' ids."""

    stand_ins: StandIns
    """The league sets it, before the arena opens."""

    def __init__(self, documents: Documents, accounts: Accounts, hub: Hub) -> None:
        super().__init__(documents, "fixture/", ArrangedGame)
        self.to_check: set[str] = set()
        """Rooms that may have finished."""
        self.tournament_rooms = TournamentRooms(documents, hub)
        self._hub, self._accounts = hub, accounts
        self._waiting: dict[asyncio.Event, str] = {}

    async def load(self) -> None:
        await self.tournament_rooms.load()
        await super().load()
        self.to_check |= self.stored.keys()

    def changed(self, old: ArrangedGame | None, new: ArrangedGame | None) -> None:
        if new is not None:
            self.wake(new.players)

    def checked(self, room_id: str) -> None:
        self.to_check.discard(room_id)
        if (arranged := self.stored.get(room_id)) is not None:
            self.wake(arranged.players)

    def wake(self, players: list[str] | None = None) -> None:
        """Wake the long polls of these accounts, or with None of all."""
        for news, account in self._waiting.items():
            if players is None or account in players:
                news.set()

    async def arrange(self, arranged: ArrangedGame, settings: GameSettings) -> str:
        """Make the room. It is in the open batch on return, so the caller's changes join it."""
        setup, game = await self._hub.blocking_pool.run(
            "arena", prepare, settings.request(arranged.seed), _unusable_token()
        )
        setup = attrs.evolve(
            setup,
            custom=bool(settings.options),
            event=arranged.event,
            show_up_s=settings.show_up_s,
            organiser=settings.organiser if setup.per_seat else None,
        )
        setup = attrs.evolve(setup, maker=self.tournament_rooms.maker_of(arranged.event))
        players = [self._accounts.stored[player] for player in arranged.players]
        seats = [Seat(each.name, each.bot, _unusable_token(), account=each.id) for each in players]
        for seat in arranged.submitted_seats:  # with no account, so that its author cannot play it
            token = self.stand_ins.token_digest(arranged, arranged.players[seat])
            seats[seat] = Seat(players[seat].name, True, token)
        room = await self._hub.create(setup, game, seats)
        self.put(room.id, arranged)
        self.stand_ins.seated(room.id, arranged)
        return room.id

    async def is_void(self, room_id: str, arranged: ArrangedGame, ending: Ending) -> bool:
        """Whether a league bot's clock ran out with no fault of its own: it had no runner."""
        blameless = [
            seat
            for seat in arranged.submitted_seats
            if ending.forfeits[seat] and arranged.players[seat] not in arranged.failed
        ]
        if blameless:
            async for run in entries_of(self._hub.store, room_id, 0):
                for _, change, _ in run:
                    if isinstance(change, TimeOut | NoShow) and change.seat in blameless:
                        return True
        return False

    async def nobody_moved(self, room_id: str) -> bool:
        try:
            _, progress = await self._hub.peek(room_id)
        except Refusal as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            return False
        idle = {*(progress.clock.yet_to_move if progress.clock else ()), *progress.left}
        return len(idle) == len(progress.seats)

    def on_ladder(self, game: str) -> set[str]:
        """The accounts that have a game on this ladder that is not yet counted."""
        games = (each for each in self.stored.values() if (each.event, each.game) == (LADDER, game))
        return {player for each in games for player in each.present}

    async def next_game(
        self, account: str, event: str, game: str, is_over: Callable[[], bool]
    ) -> NextGame:
        """The account's game in an event, as soon as it has one, or else nothing after 25 s."""
        clock, news = self._hub.clock.uptime, asyncio.Event()
        until = clock.now() + LONG_POLL_MS
        self._waiting[news] = account
        try:
            while not (room := self._room_of(account, event, game)):
                self._hub.require_open()
                if is_over() or clock.now() >= until:
                    return NextGame(None, is_over())
                await wait_for_news(clock, news, until)
            return NextGame(room)
        finally:
            del self._waiting[news]

    def _room_of(self, account: str, event: str, game: str) -> str | None:
        for room, arranged in self.stored.items():
            if (
                account in arranged.present
                and (arranged.event, arranged.game) == (event, game)
                and room not in self.to_check
            ):
                return room
        return None


def _unusable_token() -> str:
    return credentials.digest(credentials.new_token("seat"))
