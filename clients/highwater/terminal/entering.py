"""Getting into a room: making one, sitting down, or coming back to a seat."""

import contextlib
import getpass
from pathlib import Path

import attrs

from highwater.client.keyring import Ticket
from highwater.client.known_server import KnownServer
from highwater_protocol.errors import bad_request
from highwater_protocol.game_names import full_name
from highwater_protocol.rest import GameInfo, PresetInfo, Viewer
from highwater_protocol.values import Map, printable, quoted

MAX_NAME_LENGTH = 32
SECOND_NAME = "Player 2"
SECOND_PLAYER = "second player"
"""The holder of the other seat, when two share a keyboard."""


@attrs.frozen
class RoomPlan:
    """How to make a room. `fields` are those of `Client.create_room`, apart from the name."""

    game: GameInfo
    name: str
    fields: Map = attrs.Factory(dict)
    bot: str | None = None
    one_keyboard: bool = False


@attrs.frozen
class SavePaths:
    """Files to write when a game ends or is left."""

    board: Path | None = None
    log: Path | None = None


@attrs.frozen
class Visit:
    """A room to open, and what to open it with. No ticket means watching."""

    room: str
    tickets: tuple[Ticket, ...] = ()
    plan: RoomPlan | None = None
    warnings: tuple[str, ...] = ()
    viewer: Viewer = None
    """Whose secrets a watcher asks to see."""


def usual_name(server: KnownServer) -> str:
    """The name used last time, or else the login name."""
    login = ""
    with contextlib.suppress(OSError, KeyError, ImportError):
        login = printable(getpass.getuser())[:MAX_NAME_LENGTH]
    name: str = server.keyring.setting("name", login or "Player")
    return name


def name_to_join(server: KnownServer, state: Map) -> str:
    """The usual name, numbered if a player has it, as one at a second terminal would."""
    usual, taken = usual_name(server), {seat["name"] for seat in state["seats"] if seat}
    numbered = (f"{usual[: MAX_NAME_LENGTH - 4]} {n}" for n in range(2, len(taken) + 2))
    return next(name for name in (usual, *numbered) if name not in taken)


async def find_game(server: KnownServer, name: str) -> GameInfo:
    games = {game.name: game for game in await server.client.games()}
    return games[full_name(name, list(games))]


async def begin(server: KnownServer, plan: RoomPlan) -> Visit:
    """Make a room, and seat everyone that the plan names."""
    game, password = plan.game, plan.fields.get("password")
    _check_opponent(plan)
    # Whether a simulation has a seat depends on its options, which only the server understands.
    name = None if game.timing == "simulation" else plan.name
    fields = {"clock": None, **plan.fields} if plan.one_keyboard else plan.fields
    ticket, warnings = await server.create(game.name, name=name, **fields)
    if name is None and None in (await server.client.room(ticket.room)).state["seats"]:
        ticket = await server.join(ticket.room, plan.name, password=password)
    tickets = [ticket]
    if plan.bot and ticket.host_token:
        await fill_with_bots(server, ticket.room, ticket.host_token, plan.bot)
    if plan.one_keyboard:
        tickets.append(
            await server.join(ticket.room, SECOND_NAME, password=password, holder=SECOND_PLAYER)
        )
    return Visit(ticket.room, tuple(tickets), plan, tuple(warnings))


async def fill_with_bots(server: KnownServer, room: str, host_token: str, bot: str) -> None:
    while (await server.client.room(room)).state["status"] == "waiting":
        await server.client.seat_house_bot(room, host_token, bot)


def find_preset(game: GameInfo, name: str) -> PresetInfo:
    presets = {preset.name: preset for preset in game.presets or ()}
    if name not in presets:
        known = ", ".join(presets) or "none"
        raise bad_request(f"there is no preset {quoted(name)}; {game.name} has {known}")
    return presets[name]


def has_opponents(game: GameInfo) -> bool:
    return game.seats > 1 or any(preset.seats > 1 for preset in game.presets or ())


def _check_opponent(plan: RoomPlan) -> None:
    game = plan.game
    if (plan.bot or plan.one_keyboard) and not has_opponents(game):
        raise bad_request(f"{game.name} has no seat for an opponent")
    if plan.bot and plan.bot not in game.house_bots:
        known = ", ".join(game.house_bots) or "none"
        raise bad_request(f"there is no bot {quoted(plan.bot)}; this server has {known}")


def has_free_seat(state: Map) -> bool:
    return state["status"] != "finished" and None in state["seats"]


async def sit_down(server: KnownServer, room: str, name: str, password: str | None) -> Visit:
    return Visit(room, (await server.join(room, name, password=password),))


def watching(server: KnownServer, room: str, *warnings: str) -> Visit:
    """A spectator's visit, with the host's controls if the room is the user's own."""
    hosted = [ticket for ticket in server.tickets(room=room) if ticket.host_token]
    tickets = tuple(attrs.evolve(each, seat=None, token=None) for each in hosted[:1])
    return Visit(room, tickets, warnings=warnings)


async def come_back(server: KnownServer, room: str, name: str | None = None) -> Visit | None:
    """The visit that resumes the user's seat, or None if they should take a new one.

    A seat that is in use, or that has another name, is left alone while the room waits for a
    player: that is somebody at a second terminal of the same machine. So is an account's seat that
    is in use, because their bot may be playing in it.
    """
    tickets = [ticket for ticket in server.tickets(room=room) if await server.check_ticket(ticket)]
    by_account = None if tickets else await server.account_ticket(room)
    if not (tickets or by_account):
        return None
    async with server.client.connect(room) as live:
        seats, online, waiting = live.state["seats"], live.online, live.state["status"] == "waiting"

    if by_account:
        return None if online[by_account.seat or 0] else Visit(room, (by_account,))

    def is_someone_else(ticket: Ticket) -> bool:
        seat = ticket.seat or 0
        return any(online[seat : seat + 1]) or name not in (None, (seats[seat] or {}).get("name"))

    best = min(tickets, key=is_someone_else)
    if waiting and is_someone_else(best):
        return None
    return Visit(room, (best, *server.tickets(room=room, holder=SECOND_PLAYER)))
