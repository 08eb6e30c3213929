"""What the home screen lists: the user's own rooms, and everyone else's."""

import contextlib
import time

import attrs

from highwater.client.known_server import KnownServer
from highwater.client.network import Unreachable
from highwater.terminal.own_games import CALLS, forget_the_gone, held_tokens
from highwater_protocol.feed import Feed, OwnGame
from highwater_protocol.values import Map, printable

_OUTCOMES = {"win": "won", "loss": "lost", "draw": "drawn"}


@attrs.frozen
class ListedRoom:
    room: str
    game: str
    players: str
    note: str
    wants_attention: bool = False
    is_over: bool = False


async def own_rooms(server: KnownServer) -> list[ListedRoom]:
    """For one look, where nothing keeps following the feed."""
    tokens = await held_tokens(server)
    async with contextlib.aclosing(server.client.feed(tokens, server.account_key)) as feeds:
        if (feed := await anext(feeds)) is None:
            raise Unreachable(server.client.server)
    forget_the_gone(server, tokens, feed)
    return listed(feed)


def listed(feed: Feed) -> list[ListedRoom]:
    """Those still going come first, and of those the owned ones."""
    games = sorted(feed.games, key=lambda game: (game.status == "finished", not game.owned))
    return [
        ListedRoom(
            game.room,
            game.game,
            _players(game.seats),
            CALLS.get(game.call or "") or (_ending(game) if game.result else game.status),
            wants_attention=game.call is not None,
            is_over=game.result is not None,
        )
        for game in games
    ]


def _ending(game: OwnGame) -> str:
    result = game.result or {}
    own = dict(enumerate(result["outcomes"])).get(-1 if game.seat is None else game.seat)
    outcome = _OUTCOMES.get(own or "", "aborted" if result["reason"] == "aborted" else "finished")
    date = game.made_at and time.strftime("%d %b", time.localtime(game.made_at)).lstrip("0")
    return f"{outcome}, {date}" if date else outcome


async def open_rooms(server: KnownServer) -> list[ListedRoom]:
    """Rooms that wait for a player, then those to watch."""
    entries = []
    for status in ("waiting", "playing"):
        for room in (await server.client.rooms(status=status, attended=True)).rooms:
            is_open = room.status == "waiting"
            note = ("join, locked" if room.locked else "join") if is_open else "watch"
            players = "channel" if room.channel else _players(room.seats)
            entries.append(ListedRoom(room.id, room.game, players, note, is_open))
    return entries


def _players(seats: list[Map | None]) -> str:
    return printable(", ".join(seat["name"] for seat in seats if seat))
