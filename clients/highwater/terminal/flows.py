"""What each command shows, from its first screen to its last."""

import functools

import attrs

from highwater.client.known_server import KnownServer
from highwater.terminal.app import HighwaterApp
from highwater.terminal.entering import SavePaths, find_game
from highwater.terminal.games import start_menu
from highwater.terminal.plans import Plan
from highwater.terminal.replay_room import ReplayRoom
from highwater.terminal.screens.home import HomeScreen
from highwater.terminal.screens.replay import ReplayScreen
from highwater.terminal.screens.room_dialogs import seat_dialog
from highwater.terminal.widgets.dialogs import Choice
from highwater.terminal.wording import sentence
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import Replay
from highwater_protocol.rest import RoomView, Viewer


async def home(server: KnownServer, app: HighwaterApp) -> None:
    games = await server.client.games()
    enter = functools.partial(app.visit, server)
    await app.push_screen_wait(HomeScreen(server, games, app.own_games(server), enter))


async def ask_to_sit(
    server: KnownServer, about: RoomView, name: str | None, save_paths: SavePaths, app: HighwaterApp
) -> None:
    dialog = seat_dialog(server, about, (await find_game(server, about.game)).title, name)
    await app.visit(server, await app.push_screen_wait(dialog), save_paths)


async def menu(server: KnownServer, plan: Plan, app: HighwaterApp) -> None:
    problem = ""
    while game := await app.push_screen_wait(start_menu.MenuScreen(problem)):
        problem = ""
        try:
            if chosen := await _with_opponent(server, plan, game, app):
                await app.visit(server, await chosen.begin(server, game), plan.save_paths)
        except Refusal as refusal:
            problem = sentence(refusal)


async def _with_opponent(
    server: KnownServer, plan: Plan, game: str, app: HighwaterApp
) -> Plan | None:
    info = await find_game(server, game)
    if info.seats < 2 or plan.bot or plan.one_keyboard:
        return plan
    choices = {
        "At this keyboard: WASD and arrows": attrs.evolve(plan, one_keyboard=True),
        "By link": plan,
        **{f"Against the {bot} bot": attrs.evolve(plan, bot=bot) for bot in info.house_bots},
    }
    picked = await app.push_screen_wait(Choice("Two players", list(choices)))
    return None if picked is None else list(choices.values())[picked]


async def replay(recorded: Replay, app: HighwaterApp, viewer: Viewer = None) -> None:
    room = ReplayRoom(recorded, viewer)
    with room.being_drawn():
        screen = ReplayScreen(room)
    await app.push_screen_wait(screen)
    if screen.damage is not None:
        raise screen.damage
