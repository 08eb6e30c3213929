"""Keeping the whole client told of the user's own games, whichever screen is shown."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from highwater.client.known_server import KnownServer
from highwater.terminal.arranged import LADDER
from highwater_protocol.feed import MOST_ROOMS, Feed, OwnGame
from highwater_protocol.values import printable

CALLS = {"begin": "ready to play", "move": "your turn", "rematch": "rematch offered"}
_LEAD_S = 1.5  # for a bot that shares the account to take its seat first


async def held_tokens(server: KnownServer) -> dict[str, str]:
    """By room. An owned room stays among them, however many games came after it."""
    owned = {game.name for game in await server.client.games() if game.owned}
    tokens: dict[str, str] = {}
    for ticket in sorted(server.tickets(), key=lambda ticket: ticket.game not in owned):
        if (token := ticket.token or ticket.host_token) and len(tokens) < MOST_ROOMS:
            tokens.setdefault(ticket.room, token)
    return tokens


def forget_the_gone(server: KnownServer, tokens: dict[str, str], feed: Feed) -> None:
    """A remote server may be on another data folder for now, and a token cannot be recovered."""
    gone = tokens.keys() - {game.room for game in feed.games}
    for ticket in server.tickets() if gone and server.is_local else ():
        if ticket.room in gone and (ticket.token or ticket.host_token) == tokens[ticket.room]:
            server.keyring.forget(ticket)


class OwnGames:
    """Call `refresh` when the keyring may have changed, and keep `run` going in a worker."""

    def __init__(self, server: KnownServer, notify: Callable[[str], None]) -> None:
        self.feed: Feed | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.shown: str | None = None
        """The room on the screen, which needs no notices."""
        self.visited: set[str] = set()
        self._server, self._notify = server, notify
        self._wanted: tuple[dict[str, str], str | None] | None = None
        self._changed = asyncio.Event()
        self._due_since: dict[str, float] = {}

    def take_due_game(self) -> str | None:
        """A ladder or tournament game, which is forfeited if nobody comes. Each is given once."""
        if self.feed is None:
            return None
        # Nobody need begin a game whose tournament has been deleted.
        now, events = time.monotonic(), {LADDER, *(entry.id for entry in self.feed.tournaments)}
        for game in self.feed.games:
            is_due = game.event in events and game.call == "begin" and is_awaited(game)
            is_new = is_due and game.room not in self.visited
            if is_new and now - self._due_since.setdefault(game.room, now) >= _LEAD_S:
                self.visited.add(game.room)
                return game.room
        return None

    async def refresh(self) -> None:
        wanted = await held_tokens(self._server), self._server.account_key
        if wanted != self._wanted:
            self._wanted = wanted
            self._changed.set()

    async def run(self) -> None:
        await self._changed.wait()
        while self._wanted is not None:
            self._changed.clear()
            async with asyncio.TaskGroup() as group:
                following = group.create_task(self._follow(*self._wanted))
                await self._changed.wait()
                following.cancel()

    async def _follow(self, tokens: dict[str, str], key: str | None) -> None:
        async with contextlib.aclosing(self._server.client.feed(tokens, key)) as feeds:
            async for feed in feeds:
                if feed is not None:
                    for notice in self._news(self.feed, feed) if self.feed else ():
                        self._notify(printable(notice))
                    self.feed = feed
                    forget_the_gone(self._server, tokens, feed)
                    self.on_change()

    def _news(self, before: Feed, now: Feed) -> Iterator[str]:
        calls = {game.room: game.call for game in before.games}
        for game in now.games:
            is_known = game.room in calls or game.event  # any other has just been opened here
            is_new = is_known and game.call != calls.get(game.room)
            if is_new and game.call in CALLS and game.room != self.shown and is_awaited(game):
                yield f"{CALLS[game.call].capitalize()}: your game with {opponents(game)}"
        stages = {entry.id: entry.stage for entry in now.tournaments}
        for entry in before.tournaments:
            if entry.stage == "playing" and stages.get(entry.id) == "out":
                yield f"You are out of {entry.name}."
            elif entry.stage in ("waiting", "playing") and entry.id not in stages:
                yield f"You are no longer in {entry.name}."


def is_awaited(game: OwnGame) -> bool:
    """By a person or by an event. A bot's seat is the bot's business."""
    people = [n for n, seat in enumerate(game.seats) if seat and not seat["bot"]]
    return game.seat in people and (game.event is not None or len(people) > 1)


def opponents(game: OwnGame) -> str:
    return ", ".join(seat["name"] for n, seat in enumerate(game.seats) if seat and n != game.seat)
