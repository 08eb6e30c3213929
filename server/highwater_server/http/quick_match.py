"""Pairing strangers, who need no account.

The queue is the set of requests that are open now, so nobody absent is ever paired and a restart
loses nothing. A search is known by its *ticket*, which the client makes up. Its seat is stored as
a receipt under that ticket, in the commit that makes the room, so asking again is always safe.
In a cluster it runs on the arena's node.
"""

import asyncio
import itertools
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

import attrs

from highwater_games.engine.seat import Seat
from highwater_games.registry import find_game
from highwater_games.running import read_options
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import USUAL_CLOCK, ClockSetting, Found, NewRoom, Search
from highwater_protocol.shapes import read
from highwater_protocol.values import quoted
from highwater_server import credentials
from highwater_server.clock import wait_for_news
from highwater_server.http.idempotency import Receipts
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.setup import prepare
from highwater_server.settings import LONG_POLL_MS

_SHOW_UP_S = 60


class Seeker(NamedTuple):
    """One open request."""

    name: str
    account: str | None
    maker: str
    is_open: Callable[[], bool]


@attrs.define(eq=False)
class _Ticket:
    """Several requests may hold one: a second tab, or a page that was reloaded."""

    secret: bytes
    pool: tuple[str, str | None]
    requests: dict[asyncio.Event, Seeker] = attrs.Factory(dict)
    is_queued: bool = False
    is_pairing: bool = False
    found: Found | None = None

    def present(self) -> Seeker | None:
        return next((each for each in self.requests.values() if each.is_open()), None)

    def wake(self) -> None:
        for news in self.requests:
            news.set()


class QuickMatch:
    def __init__(self, hub: Hub, receipts: Receipts) -> None:
        self._hub, self._receipts = hub, receipts
        self._tickets: dict[bytes, _Ticket] = {}
        """The oldest first."""

    async def seek(self, search: Search, seeker: Seeker) -> Found:
        """A seat as soon as there is one, or else nothing after 25 s."""
        preset, wanted, size = _terms(search)
        clock, news = self._hub.clock.uptime, asyncio.Event()
        whole = ("quick match", search.ticket, search.game, preset)
        secret = blake2b(ascii(whole).encode(), digest_size=32).digest()
        ticket = self._tickets.setdefault(secret, _Ticket(secret, (search.game, preset)))
        ticket.requests[news], until = seeker, clock.now() + LONG_POLL_MS
        try:
            while ticket.found is None and clock.now() < until:
                self._hub.require_open()
                if not (ticket.is_queued or ticket.is_pairing):
                    await self._enter(ticket)
                elif not ticket.is_pairing and (group := self._group_for(ticket, size)):
                    await self._pair(group, wanted, seeker.maker)
                else:
                    await wait_for_news(clock, news, until)
            return ticket.found or Found(None)
        finally:
            del ticket.requests[news]
            self._forget_if_unused(ticket)

    def close(self) -> None:
        for ticket in self._tickets.values():
            ticket.wake()

    async def _enter(self, ticket: _Ticket) -> None:
        """A ticket waits only once it is known to have no seat already."""
        await self._hub.journal.drain()
        if earlier := await self._receipts.find(ticket.secret):
            ticket.found = read(Found, earlier)
        ticket.is_queued = not ticket.is_pairing

    def _group_for(self, ticket: _Ticket, size: int) -> dict[_Ticket, Seeker] | None:
        """The ticket, last, and those that have waited longest. An account never meets itself."""
        if (own := ticket.present()) is None:
            return None
        group, accounts = dict[_Ticket, Seeker](), {own.account}
        for other in self._tickets.values():
            is_free = other.pool == ticket.pool and other.is_queued and other.found is None
            seeker = other.present() if is_free and other is not ticket else None
            if seeker and (seeker.account is None or seeker.account not in accounts):
                group[other] = seeker
                accounts.add(seeker.account)
                if len(group) == size - 1:
                    return group | {ticket: own}
        return None

    async def _pair(self, group: dict[_Ticket, Seeker], wanted: NewRoom, maker: str) -> None:
        """The last to come pays for the room, and alone is refused if it cannot be made."""
        for ticket in group:
            ticket.is_queued, ticket.is_pairing = False, True
        try:
            nobody = credentials.digest(credentials.new_token("host"))
            setup, game = await self._hub.blocking_pool.run(maker, prepare, wanted, nobody)
            tokens = [credentials.new_token("seat") for _ in group]
            names = _distinct(
                [seeker.name for seeker in group.values()], self._hub.limits.name_length
            )
            seats = [
                Seat(name, False, credentials.digest(token), account=seeker.account)
                for name, seeker, token in zip(names, group.values(), tokens, strict=True)
            ]
            setup = attrs.evolve(setup, maker=maker, show_up_s=_SHOW_UP_S)
            room = await self._hub.create(setup, game, seats)
            found = {ticket: Found(room.id, n, tokens[n]) for n, ticket in enumerate(group)}
            for ticket in group:
                self._receipts.keep(ticket.secret, found[ticket])
            await room.outbox.saved()
            for ticket in group:
                ticket.found = found[ticket]
        finally:  # after a failure they enter again, since the commit may have been stored
            for ticket in group:
                ticket.is_pairing = False
                ticket.wake()
                self._forget_if_unused(ticket)

    def _forget_if_unused(self, ticket: _Ticket) -> None:
        if not (ticket.requests or ticket.is_pairing):
            del self._tickets[ticket.secret]


def _distinct(names: list[str], longest: int) -> list[str]:
    """Strangers may share a name, as two terminals with one login do. The later is numbered."""
    given: list[str] = []
    for name in names:
        numbered = (f"{name[: longest - 2].rstrip()} {n}" for n in itertools.count(2))
        given.append(next(each for each in itertools.chain([name], numbered) if each not in given))
    return given


def _terms(search: Search) -> tuple[str | None, NewRoom, int]:
    """The preset's name, its room and its number of seats."""
    kind = find_game(search.game)
    ways = {each.name: (each.options, each.clock) for each in kind.offered_presets()}
    if search.preset is not None and search.preset not in ways:
        known = ", ".join(ways) or "none"
        raise bad_request(f"there is no preset {quoted(search.preset)}; {kind.name} has {known}")
    for name, (options, clock) in [*ways.items(), (None, ({}, USUAL_CLOCK))]:
        traits = kind.traits(read_options(kind, options))
        is_versus = traits.seats > 1 and traits.timing == "turns" and not traits.spare_seats
        if is_versus and search.preset in (None, name):
            # Without some clock, a stranger who walks away would never lose.
            chosen = (traits.clock if clock is USUAL_CLOCK else clock) or ClockSetting()
            return name, NewRoom(kind.name, options, clock=chosen), traits.seats
    raise bad_request(
        f"quick match is for games that several play in turns, and {kind.name} is not"
    )
