"""Games that the server arranges between accounts, and waiting for one's next.

A fixture is stored in the commit that makes its room, and removed in the commit that counts its
result. That is what makes each result count exactly once, whenever the server is killed.
"""

import asyncio
from collections.abc import Callable

import attrs

from highwater_games.engine.seat import Seat
from highwater_protocol.arena import ARENA_GAME, LADDER, NextGame
from highwater_protocol.rest import ClockSetting, NewRoom
from highwater_protocol.values import Map
from highwater_server import credentials
from highwater_server.arena.accounts import Accounts
from highwater_server.arena.ledger import Ledger, Shelf
from highwater_server.clock import wait_for_news
from highwater_server.rooms.setup import prepare
from highwater_server.settings import LONG_POLL_MS

FORFEITS = ("no_show", "timeout")
"""The endings in which the loser has probably gone."""


@attrs.frozen
class Terms:
    options: Map
    clock: ClockSetting
    show_up_s: int

    def request(self, seed: str) -> NewRoom:
        return NewRoom(ARENA_GAME, self.options, seed, clock=self.clock)


@attrs.frozen
class Fixture:
    event: str
    players: list[str]
    """Accounts' ids, by seat."""
    match: str = ""
    """Which of a tournament's matches it belongs to."""
    seed: str = attrs.Factory(credentials.new_seed)
    is_return: bool = False

    def return_game(self) -> "Fixture":
        """The same board, from the other seats."""
        return attrs.evolve(self, players=self.players[::-1], is_return=True)


class Fixtures(Shelf[Fixture]):
    """By their rooms' ids."""

    def __init__(self, ledger: Ledger, accounts: Accounts) -> None:
        super().__init__(ledger, "fixture/", Fixture)
        self.to_check: set[str] = set()
        """Rooms that may have finished."""
        self._hub, self._accounts = ledger.hub, accounts
        self._waiting: dict[asyncio.Event, str] = {}

    async def load(self) -> None:
        await super().load()
        self.to_check |= self.stored.keys()

    def changed(self, old: Fixture | None, new: Fixture | None) -> None:
        if new is not None:
            self.wake(new.players)

    def checked(self, room_id: str) -> None:
        self.to_check.discard(room_id)
        if (fixture := self.stored.get(room_id)) is not None:
            self.wake(fixture.players)

    def wake(self, players: list[str] | None = None) -> None:
        """Have those who wait for a game look again: these, or everyone."""
        for news, account in self._waiting.items():
            if players is None or account in players:
                news.set()

    async def arrange(self, fixture: Fixture, terms: Terms) -> str:
        """Make the room. It is in the open batch when this returns, for more to join it."""
        setup, game = await self._hub.blocking_pool.run(
            "arena", prepare, terms.request(fixture.seed), _nobodys_token()
        )
        setup = attrs.evolve(
            setup, custom=bool(terms.options), event=fixture.event, show_up_s=terms.show_up_s
        )
        players = [self._accounts.stored[player] for player in fixture.players]
        seats = [Seat(each.name, each.bot, _nobodys_token(), account=each.id) for each in players]
        room = await self._hub.create(setup, game, seats)
        self.put(room.id, fixture)
        return room.id

    def on_ladder(self) -> set[str]:
        """The accounts that have a ladder game in hand."""
        fixtures = self.stored.values()
        return {player for each in fixtures if each.event == LADDER for player in each.players}

    async def next_game(self, account: str, event: str, is_over: Callable[[], bool]) -> NextGame:
        """The account's game in an event, as soon as it has one, or else nothing after 25 s."""
        clock, news = self._hub.clock, asyncio.Event()
        until = clock.now() + LONG_POLL_MS
        self._waiting[news] = account
        try:
            while not (room := self._room_of(account, event)):
                self._hub.require_open()
                if is_over() or clock.now() >= until:
                    return NextGame(None, is_over())
                await wait_for_news(clock, news, until)
            return NextGame(room)
        finally:
            del self._waiting[news]

    def _room_of(self, account: str, event: str) -> str | None:
        for room, fixture in self.stored.items():
            if account in fixture.players and fixture.event == event and room not in self.to_check:
                return room
        return None


def _nobodys_token() -> str:
    return credentials.digest(credentials.new_token("seat"))
