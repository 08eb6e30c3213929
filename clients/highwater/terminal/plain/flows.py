"""What each command prints in plain mode."""

import attrs

from highwater.client.known_server import KnownServer
from highwater.terminal import lobby
from highwater.terminal.analysis import plain_lines
from highwater.terminal.console import Console
from highwater.terminal.games import start_menu
from highwater.terminal.plain.narrator import Narrator
from highwater.terminal.plain.session import follow
from highwater.terminal.plans import Plan
from highwater.terminal.replay_room import ReplayRoom
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import Replay
from highwater_protocol.rest import Viewer


async def home(console: Console, server: KnownServer) -> None:
    console.say("Games (highwater play GAME):")
    for game in await server.client.games():
        console.say(f"  {game.name}: {game.summary}")
        console.say_all(f"    --preset {each.name}: {each.title}" for each in game.presets or ())
    lists = {"Your rooms": lobby.own_rooms, "Lobby": lobby.open_rooms}
    for heading, fetch in lists.items():
        entries = await fetch(server)
        console.say(f"{heading} (highwater join ROOM, or watch ROOM):")
        console.say_all(f"  {e.room} {e.game}, {e.note}: {e.players}" for e in entries)
        if not entries:
            console.say("  none")


async def menu(console: Console, server: KnownServer, plan: Plan) -> None:
    plan = attrs.evolve(plan, one_keyboard=plan.bot is None)
    while True:
        console.say_all(f"{n}. {entry}" for n, entry in enumerate(start_menu.ENTRIES, start=1))
        typed = await console.ask()
        try:
            game = None if typed is None else start_menu.game_chosen(typed)
        except Refusal as refusal:
            console.say(refusal.message)
            continue
        if game is None:
            return
        await follow(console, server, await plan.begin(server, game), plan.save_paths)


def replay(console: Console, recorded: Replay, viewer: Viewer = None) -> None:
    room = ReplayRoom(recorded, viewer)
    with room.being_drawn():
        narrator = Narrator(room)
        room.listen(lambda update: console.say_all(narrator.lines_for(update)))
        console.say_all(narrator.opening())
        while not room.at_end:
            for position, thought in room.latest_thoughts():
                if position == room.position:
                    console.say_all(plain_lines(thought, room.name_of(thought.seat)))
            room.step()
