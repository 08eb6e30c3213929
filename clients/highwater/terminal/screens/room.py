"""A live room: the game, and everything a player, a host or a spectator can do around it."""

import asyncio
from collections.abc import Awaitable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from highwater.client.live_room import Update
from highwater.terminal.entering import SavePaths, Visit
from highwater.terminal.online_room import DownloadKind, OnlineRoom
from highwater.terminal.replay_room import ReplayRoom
from highwater.terminal.screens.daily import DailyDialog
from highwater.terminal.screens.invite import InviteDialog
from highwater.terminal.screens.live import LiveScreen
from highwater.terminal.screens.replay import ReplayScreen
from highwater.terminal.screens.room_dialogs import offer_bots, save_dialog, seat_dialog
from highwater.terminal.secrets import OPEN_VIEWING
from highwater.terminal.view import attempt
from highwater.terminal.widgets.dialogs import Choice, Confirmation
from highwater.terminal.wording import (
    players_wanted,
    reach_of,
    rematch_offer,
    sentence,
)
from highwater_protocol import messages as wire
from highwater_protocol.errors import Refusal
from highwater_protocol.replay import read_replay
from highwater_protocol.rest import GameInfo, RoomView
from highwater_protocol.values import Map, printable

_LEAVING_S = 5
_LINGER_S = 6  # after an arranged game, since the next one's first move is on a clock
_SEATS_CHOICES = "abort", "resign", "accept_rematch", "decline_rematch", "withdraw_rematch"
_RECORDS: dict[DownloadKind, str] = {
    "board": "The position, to continue later",
    "start": "The starting board",
    "log": "The log",
    "replay": "The replay",
}


class RoomScreen(LiveScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "uncover", "Show my hand", tooltip="Take over the keyboard", priority=True),
        Binding("enter", "sit", "Take a seat"),
        Binding("enter", "done", show=False, tooltip="Leave a finished game"),
        Binding("2", "share", "Two here", tooltip="Seat a second player at this keyboard"),
        Binding("r", "rematch", "Play again", tooltip="Play again, or offer a rematch"),
        Binding("r", "accept_rematch", "Accept", tooltip="Accept the rematch"),
        Binding("x", "decline_rematch", "Decline", tooltip="Decline the rematch"),
        Binding("x", "withdraw_rematch", "Withdraw", tooltip="Withdraw your offer of a rematch"),
        Binding("e", "same_seed", "Same seed", tooltip="Play the same seed again"),
        Binding("y", "replay", "Replay", tooltip="Watch the replay"),
        Binding(
            "r", "another_run", "Another run", tooltip="Go on to a new seed, with all who watch"
        ),
        Binding("c", "hide_result", "Hide result", tooltip="Uncover the last position"),
        Binding("b", "daily", "Best of the day"),
        Binding("p,space", "pause", "Pause", tooltip="Pause or resume"),
        Binding("full_stop", "step", "Step", tooltip="Take one step"),
        Binding("plus,equals_sign", "speed(1)", "Faster"),
        Binding("minus", "speed(-1)", "Slower"),
        Binding("b", "bot", "Bot", tooltip="Give empty seats to bots"),
        Binding("u", "abort", "Abort", tooltip="End the game with no winner, until all have moved"),
        Binding("x", "resign", "Resign"),
        Binding("x", "withdraw", "Cancel", tooltip="Close the room, or give up your seat in it"),
        # Last, since a narrow footer drops what does not fit.
        Binding("t", "chat", "Chat"),
        Binding("v", "save", "Save", tooltip="Save the board, the log or the replay"),
        Binding("i", "invite", "Invite", tooltip="Show the link and the code"),
    ]

    def __init__(
        self, room: OnlineRoom, game: GameInfo, about: RoomView, save_paths: SavePaths
    ) -> None:
        super().__init__(room, game.title)
        self._game, self._url, self._save_paths = game, about.url, save_paths
        self._day = about.day
        self._event = about.event if room.seats and about.state["result"] is None else None
        self._offered: frozenset[str] = frozenset()

    @property
    def event_to_go_on_with(self) -> str | None:
        """The ladder or tournament whose game the user has played to its end here."""
        return self._event if self.room.state["status"] == "finished" else None

    @property
    def is_idle(self) -> bool:
        """Whether the user loses nothing by being taken to another game."""
        # After an arranged game the screen moves on by itself, once the result has been read.
        is_done = self.room.state["status"] == "finished" and not self._event
        is_free = is_done or not self.room.seats
        return is_free and not self._chat.has_focus and self._save_paths == SavePaths()

    def go_to(self, visit: Visit) -> None:
        self._go(visit)

    def on_mount(self) -> None:
        for warning in self.room.visit.warnings:
            self.notify(printable(warning), severity="warning", markup=False, timeout=8)
        if self.room.state["status"] == "waiting":
            self.feed.notice = reach_of(self._url)
        if self.room.state.get("open_viewing"):
            self.feed.note(OPEN_VIEWING)
        self.feed.catch_up_on_chat(self.room.live.chat)

    def on_screen_resume(self) -> None:
        self.call_later(self._follow_next)

    def updated(self, update: Update) -> None:
        super().updated(update)
        events = update.events if isinstance(update, wire.Diff) else None
        if any(event["kind"] == "end" for event in events or ()):
            attempt(self, self.room.write(self._save_paths))

    def draw(self, events: list[Map]) -> None:
        if self.room.state["status"] != "waiting":
            self.feed.notice = ""
        super().draw(events)
        if (offered := self._possible_actions()) != self._offered:
            if self.event_to_go_on_with:
                self.set_timer(_LINGER_S, self.action_done)
            self._offered = offered
            self.refresh_bindings()
        self._follow_next()

    def status_text(self) -> str:
        live, state = self.room.live, self.room.state
        if live.failure is not None:
            return sentence(live.failure)
        if not live.connected:
            return "The connection is lost. Reconnecting…"
        if state["status"] == "waiting":
            return f"Waiting for {players_wanted(self.room, 'a player')}: {self._url}"
        if self.room.keyboard.is_covered and not state["result"]:
            return f"Pass the keyboard to {self.room.name_of(self.room.seat or 0)}, who presses n"
        if state["paused"] and self.check_action("pause", ()):
            return "Paused. Space resumes"
        then = "Enter continues." if self.event_to_go_on_with else rematch_offer(self.room)
        return f"{super().status_text()} {then}".rstrip()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        conditions = self._conditions()
        return action not in conditions or action in self._possible_actions()

    def _possible_actions(self) -> frozenset[str]:
        if self.room.live.failure is not None:
            return frozenset()
        return frozenset(action for action, holds in self._conditions().items() if holds)

    def _conditions(self) -> dict[str, object]:
        room, status = self.room, self.room.state["status"]
        is_finished = status == "finished"
        return {
            "sit": room.may("sit") and not room.seats,
            "rematch": room.may("rematch") and room.seats,
            "done": is_finished,
            "hide_result": is_finished and self._banner.display,
            "replay": is_finished and not self._event,
            "uncover": room.keyboard.is_covered,
            "choose_viewer": room.may_choose,
            "share": status == "waiting" and len(room.seats) == 1,
            "same_seed": room.may("same_seed"),
            "another_run": room.may("rematch") and not room.seats,
            "daily": self._day,
            "pause": room.may("pause"),
            "step": room.may("step"),
            "speed": room.may("speed"),
            "bot": room.may("seat_bot") and self._game.house_bots,
            "withdraw": status == "waiting" and room.may("close", "leave"),
            "invite": True,
            "chat": room.seats,
            "save": True,
            **{each: room.may(each) for each in _SEATS_CHOICES},
        }

    def action_leave(self) -> None:
        if self._chat.has_focus:
            self._stop_chatting()
        else:
            self._go(None)

    async def prepare_to_leave(self) -> list[str]:
        """Do what must be done before the room is closed, and return what went wrong."""
        problems = []
        parting = self.room.act_on_leaving(self.view.leaving_action())
        for step in (parting, self.room.write(self._save_paths)):
            try:
                await asyncio.wait_for(step, _LEAVING_S)
            except Refusal as refusal:
                problems.append(sentence(refusal))
            except TimeoutError:
                problems.append("The server did not answer while the room was being left.")
        return problems

    def action_done(self) -> None:
        self._go(None)

    def action_uncover(self) -> None:
        self.room.keyboard.is_covered = False
        self.draw([])

    def action_replay(self) -> None:
        async def replay() -> None:
            recorded = read_replay((await self.room.download("replay")).encode())
            self.app.push_screen(ReplayScreen(ReplayRoom(recorded)))

        attempt(self, replay())

    def action_share(self) -> None:
        self._go_when_ready(self.room.share_keyboard())

    def action_rematch(self) -> None:
        attempt(self, self.room.rematch())

    action_accept_rematch = action_another_run = action_rematch

    def action_daily(self) -> None:
        async def show() -> None:
            table = await self.room.daily_table()
            await self.app.push_screen(DailyDialog(table))

        attempt(self, show())

    def action_same_seed(self) -> None:
        attempt(self, self.room.rematch(same_seed=True))

    def action_abort(self) -> None:
        attempt(self, self.room.abort())

    def action_decline_rematch(self) -> None:
        attempt(self, self.room.drop_rematch())

    action_withdraw_rematch = action_decline_rematch

    def action_sit(self) -> None:
        async def ask() -> Visit | None:
            server = self.room.server
            dialog = seat_dialog(server, await server.client.room(self.room.id), self._game.title)
            return await self.app.push_screen_wait(dialog)

        self._go_when_ready(ask())

    def action_invite(self) -> None:
        self.app.push_screen(InviteDialog(self.room.id, self._url))

    def action_bot(self) -> None:
        attempt(self, offer_bots(self.app, self.room, self._game.house_bots))

    def action_resign(self) -> None:
        async def resign() -> None:
            if await self.app.push_screen_wait(Confirmation("Resign", "Give up this game?")):
                await self.room.resign()

        attempt(self, resign())

    def action_withdraw(self) -> None:
        async def withdraw() -> None:
            question = Confirmation(
                "Close this room?", "It is deleted, and its link stops working."
            )
            if self.room.host_token and not await self.app.push_screen_wait(question):
                return
            await self.room.withdraw()
            self._save_paths = SavePaths()
            self._go(None)

        attempt(self, withdraw())

    def action_save(self) -> None:
        async def save() -> None:
            kinds = list(_RECORDS)[0 if self.view.HAS_BOARD_FILES else 2 :]
            picked = await self.app.push_screen_wait(Choice("Save", [_RECORDS[k] for k in kinds]))
            if picked is not None:
                kind = kinds[picked]
                named = {"board": self._save_paths.board, "log": self._save_paths.log}.get(kind)
                dialog = save_dialog(self.room, kind, _RECORDS[kind], named)
                if path := await self.app.push_screen_wait(dialog):
                    self.notify(printable(f"Saved {path}"), markup=False)

        attempt(self, save())

    def _follow_next(self) -> None:
        if self.is_active and (visit := self.room.next_visit()):
            self._go(visit)

    def _go_when_ready(self, coming: Awaitable[Visit | None]) -> None:
        async def go() -> None:
            if visit := await coming:
                self._go(visit)

        attempt(self, go())

    def _go(self, visit: Visit | None) -> None:
        async def go() -> None:
            for problem in await self.prepare_to_leave():
                self.app.post_message(Problem(problem))
            while self.app.screen is not self:
                await self.app.pop_screen()
            self.dismiss(visit)

        if not self._is_leaving:
            self._is_leaving = True
            self.run_worker(go())


class Problem(Message):
    """Something went wrong that the user must hear of, even if the client is about to exit."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
