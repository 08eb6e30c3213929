"""One live room, line by line."""

import asyncio
from collections.abc import Awaitable

from highwater.client.known_server import KnownServer
from highwater.client.live_room import Update
from highwater.terminal.console import Console
from highwater.terminal.disk import typed_path, write_text
from highwater.terminal.entering import SavePaths, Visit
from highwater.terminal.hangup import quitting_on_hangup
from highwater.terminal.online_room import DownloadKind, OnlineRoom, open_visit
from highwater.terminal.plain.narrator import Narrator
from highwater.terminal.secrets import OPEN_VIEWING
from highwater.terminal.wording import daily_lines, reach_of
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.states import may_act
from highwater_protocol.values import Map, quoted

_RECORDS: dict[str, DownloadKind] = {
    "save": "board",
    "start": "start",
    "log": "log",
    "replay": "replay",
}
_STOPPED = 143  # as a shell reports SIGTERM
_SCRIPT_PATIENCE_S = 0.5  # an open pipe must not keep the command running once the game is over
_COMMANDS = (
    "/show  /say TEXT  /abort  /resign  /rematch  /decline  /best (of the day)  /quit",
    "/save FILE  /start FILE (the starting board)  /log FILE  /replay FILE",
    "/pause  /resume  /step  /speed STEPS_A_SECOND",
)


async def follow(
    console: Console, server: KnownServer, visit: Visit | None, save_paths: SavePaths | None = None
) -> None:
    """Play or watch a room until it ends or the user leaves, and any run that repeats it."""
    while visit is not None:
        url = (await server.client.room(visit.room)).url
        async with open_visit(server, visit, covers=False) as room:
            console.say_all(f"Warning: {warning}" for warning in visit.warnings)
            console.say(f"{room.game}, room {room.id}")
            if room.state.get("open_viewing"):
                console.say(OPEN_VIEWING)
            if room.state["status"] == "waiting":
                console.say_all(filter(None, [f"Invite: {url}", reach_of(url)]))
            visit = await _Session(console, room).run(save_paths or SavePaths())


class _Session:
    def __init__(self, console: Console, room: OnlineRoom) -> None:
        self._console, self._room = console, room
        self._narrator = Narrator(room)
        self._interruption: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._has_quit = False

    async def run(self, save_paths: SavePaths) -> Visit | None:
        room = self._room
        if room.seats:
            self._console.say(self._narrator.view.HELP, "/help lists the other commands.")
        self._console.say_all(self._narrator.opening())
        room.listen(self._tell)
        try:
            with quitting_on_hangup(lambda: self._interrupt(SystemExit(_STOPPED))):
                await _first_of(self._play(), self._interruption)
        finally:
            if room.live.connected:
                await room.act_on_leaving(self._narrator.view.leaving_action())
                await room.write(save_paths)
        return None if self._has_quit else room.next_visit()

    def _tell(self, update: Update) -> None:
        if not self._interruption.done():
            try:
                self._console.say_all(self._narrator.lines_for(update))
            except OSError as error:  # such as a closed pipe, which must end the command
                self._interrupt(error)

    def _interrupt(self, reason: BaseException) -> None:
        if not self._interruption.done():
            self._interruption.set_exception(reason)

    async def _play(self) -> None:
        room = self._room
        await _first_of(self._obey(), room.live.wait_for(_is_over))
        is_open = room.seats and room.state["result"] and not (room.state["next"] or self._has_quit)
        if not is_open:
            return
        await room.choices_known()
        if room.may("rematch", "accept_rematch", "withdraw_rematch"):
            linger = self._linger if self._console.is_typed else self._rematch_if_scripted
            await _first_of(linger(), room.live.wait_for(lambda state: state["next"]))

    async def _linger(self) -> None:
        self._console.say("/rematch plays again. Enter leaves.")
        while not self._has_quit and (line := await self._console.ask()):
            await self._try(line)

    async def _rematch_if_scripted(self) -> None:
        try:
            line = await asyncio.wait_for(self._console.peek(), _SCRIPT_PATIENCE_S)
        except TimeoutError:
            return
        if line == "/rematch":
            await self._console.ask()
            await self._room.rematch()
            if await self._console.peek() is not None:  # its further lines are for the next game
                await asyncio.Event().wait()

    async def _obey(self) -> None:
        room = self._room
        while not self._has_quit:
            line = await self._console.peek()
            if line is None and room.seats:
                return
            if line and not line.startswith("/") and room.seats and not self._console.is_typed:
                await room.live.wait_for(self._may_act)  # a script's moves wait for their turn
            if line == "/rematch" and room.seats and not self._console.is_typed:
                await room.live.wait_for(_is_over)
            if line is None or room.state["status"] == "finished":
                await asyncio.Event().wait()  # any further line is meant for the menu
            if line := await self._console.ask():
                await self._try(line)

    async def _try(self, line: str) -> None:
        try:
            if line.startswith("/"):
                await self._command(*line[1:].partition(" ")[::2])
            elif not self._room.seats:
                self._console.say("You are watching. /help lists the commands.")
            elif self._room.state["status"] == "finished":
                self._console.say("The game is over. /rematch plays again. Enter leaves.")
            elif not self._may_act(self._room.state):
                self._console.say("It is not your turn.")
            else:
                self._has_quit = not await self._narrator.view.command(line)
        except Refusal as refusal:
            self._console.say(refusal.message)

    def _may_act(self, state: Map) -> bool:
        return any(may_act(state, seat) for seat in self._room.seats)

    async def _command(self, name: str, rest: str) -> None:
        room = self._room
        match name:
            case "help":
                self._console.say(self._narrator.view.HELP, *_COMMANDS)
            case "show":
                self._console.say_all(self._narrator.opening())
            case "quit":
                self._has_quit = True
            case "say":
                await room.live.say(rest)
            case "resign":
                playing = room.still_playing
                await room.resign()
                await room.live.wait_for(
                    lambda state: (
                        state["status"] != "playing"
                        or any(seat in state.get("left", ()) for seat in playing)
                    )
                )
            case "abort":
                await room.abort()
                await room.live.wait_for(_is_over)
            case "rematch" | "decline":
                await (room.rematch() if name == "rematch" else room.drop_rematch())
            case "best":
                self._console.say_all(daily_lines(await room.daily_table()))
            case "pause" | "resume" | "step":
                await room.control(name)
            case "speed":
                await room.control("speed", _number(rest))
            case _ if name in _RECORDS and rest:
                write_text(typed_path(rest), await room.download(_RECORDS[name]))
                self._console.say(f"Saved {rest}")
            case _:
                self._console.say(f"{quoted('/' + name)} is not one of these:", *_COMMANDS)


def _is_over(state: Map) -> bool:
    repeats = (state.get("pace") or {}).get("repeat")
    return state["status"] == "finished" and bool(state["next"] or not repeats)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise bad_request(f"the speed must be a number, not {quoted(text)}") from None


async def _first_of(*rivals: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(rival) for rival in rivals]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    for task in done:
        task.result()
