"""A pet on screen."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.events import Key
from textual.widgets import Static

from highwater.terminal.entering import Visit
from highwater.terminal.games.pet import art, drawing, ownership, search, wording
from highwater.terminal.games.pet.dialogs import DiaryDialog, MovingDialog, manage_carers
from highwater.terminal.games.pet.page import MenuItem, Page
from highwater.terminal.games.pet.pages import Pages
from highwater.terminal.games.pet.plain import PlainPet
from highwater.terminal.keys import STEERING
from highwater.terminal.room import Room
from highwater.terminal.view import GameView
from highwater.terminal.widgets.dialogs import Confirmation
from highwater.terminal.widgets.title_bar import Line
from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map, printable

_FRAME_S = 0.45
_TRICK_FRAME_S = 0.22
_BELL_EVERY_S = 5
_MAX_DIGITS = 3
_CURSOR_KEYS = {"up": -1, "left": -1, "down": 1, "right": 1}
_SAVE_TITLE, _SET_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b]2;{}\a", "\x1b[23;0t"


class PetView(GameView):
    PLAIN = PlainPet
    HELP = (
        "Choose with a number, or with the arrows and Enter. Escape goes back, and on the main "
        "menu any other key leaves. About explains how to care for a pet."
    )
    WHOLE_BODY = True
    DEFAULT_CSS = """
    PetView { padding: 0 1; }
    PetView #alarm { display: none; text-align: center; text-style: bold reverse; color: $error; }
    PetView.-alarm #alarm { display: block; }
    PetView #home { height: 12; margin-bottom: 1; max-width: 110; }
    PetView.-reading #home { display: none; }
    PetView #scene { width: 41; }
    PetView #meters { height: 6; text-wrap: nowrap; text-overflow: ellipsis; }
    PetView #news-heading { color: $accent; text-style: bold; }
    PetView #page { height: 1fr; }
    PetView #notice { color: $warning; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "diary", "Diary", tooltip="Read the whole diary"),
        Binding("m", "move", "Device", tooltip="Move your seat to another device"),
        Binding("c", "carers", "Carers", tooltip="Invite or evict carers"),
        Binding("n", "new_token", "Token", tooltip="Replace a token that may have leaked"),
    ]

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.pages = Pages(room)
        self._keys: asyncio.Queue[str] = asyncio.Queue()
        self._current_key: str | None = None
        self._page_name = self._typed = self._title = ""
        self._cursor = self._frame = 0
        self._has_news = True
        self._trick: str | None = None
        self._rang_at: int | None = None
        self._scene, self._meters = Static(id="scene"), Static(id="meters")
        self._news, self._menu = Static(id="news"), Static(id="menu")
        self._alarm, self._notice = Line(id="alarm"), Line(id="notice")
        self._news_heading = Line(id="news-heading")

    def compose(self) -> ComposeResult:
        yield self._alarm
        with HorizontalGroup(id="home"):
            yield self._scene
            yield Vertical(self._meters, self._news_heading, self._news)
        yield VerticalScroll(self._menu, id="page", can_focus=False)
        yield self._notice

    def on_mount(self) -> None:
        search.note_server(self.room)
        self._write_to_terminal(_SAVE_TITLE)
        self.run_worker(self._handle_keys())
        self.set_interval(1, self._count_down)
        if self.app.animation_level != "none":
            self.set_interval(_FRAME_S, self._animate_pet)

    def on_unmount(self) -> None:
        self._write_to_terminal(_SET_TITLE.format("") + _RESTORE_TITLE)

    def on_resize(self) -> None:
        self.show(())

    def show(self, events: Sequence[Map]) -> None:
        pet, page = self.pages.pet, self._page()
        for event in events:
            if "trick" in event:
                self._notice.say(event["text"])
                self.run_worker(self._perform(event["trick"]), group="trick", exclusive=True)
        if self.pages.is_closed:
            self.refresh_bindings()
        self.set_class(page.name == "about", "-reading")
        self._draw_scene()
        self._meters.update(drawing.meters(pet))
        self._menu.update(drawing.menu(page, self._cursor, self._typed))
        self._draw_news(pet)
        self._sound_alarm(pet)

    def status(self) -> str:
        pet = self.pages.pet
        countdown = f" Wake it within {wording.time_left(pet['sleep'])}." if pet["sleep"] else ""
        return f"{pet['feeling']}{countdown}"

    def seat_note(self, seat: int) -> str:
        return "carer" if seat else "owner"

    def leaving_action(self) -> Map | None:
        return self.pages.leaving_action

    def _page(self) -> Page:
        page = self.pages.current()
        if page.name != self._page_name:
            self._page_name, self._cursor, self._typed = page.name, 0, ""
        return page

    def _count_down(self) -> None:
        if self.pages.pet["sleep"] != self.room.state["game"]["sleep"]:
            self.show(())
            self.post_message(self.Changed())

    async def _perform(self, trick: str) -> None:
        for frame in range(art.TRICK_FRAMES if self.app.animation_level != "none" else 0):
            self._trick, self._frame = trick, frame
            self._draw_scene()
            await asyncio.sleep(_TRICK_FRAME_S)
        self._trick = None

    def _animate_pet(self) -> None:
        self._frame += self._trick is None
        self._draw_scene()

    def _draw_scene(self) -> None:
        scene = drawing.scene(
            self.pages.pet,
            self._frame,
            colour=not self.app.no_color,
            trick=self._trick,
            marked=self.marked_cells,
        )
        self._scene.update(scene, layout=False)

    def _draw_news(self, pet: Map) -> None:
        # It is news only on coming back, and acting shows that it has been read.
        news = wording.news(pet, self.room.seat) if self._has_news else []
        self._has_news = bool(news)
        self._news_heading.say("While you were away" if news else "Diary")
        text = drawing.lines(news or wording.diary_lines(pet["diary"]), "" if news else "dim")
        width, height = self._meters.size.width or 1, 5
        entries = [line.wrap(self.app.console, width) for line in text.split()]
        while len(entries) > 1 and sum(map(len, entries)) > height:
            del entries[0]
        self._news.update(Text("\n").join(row for entry in entries for row in entry))

    def _sound_alarm(self, pet: Map) -> None:
        alarm = self.pages.alarm
        self.set_class(bool(alarm), "-alarm")
        self._alarm.say(f"!!! {alarm} !!!", layout=True)
        beat = pet["sleep"]["left_s"] // _BELL_EVERY_S if alarm else None
        if beat not in (None, self._rang_at):
            self.app.bell()
            if not self.screen.is_active or not self.has_focus:
                self.notify(printable(alarm), severity="error", markup=False)
        self._rang_at = beat
        if (title := printable(alarm or f"{pet['name']} is {pet['mood']}")) != self._title:
            self._title = title
            self._write_to_terminal(_SET_TITLE.format(title))

    def _write_to_terminal(self, codes: str) -> None:
        # Textual has no call for a window's title, and only its driver may write between frames.
        if self.app._driver is not None:
            self.app._driver.write(codes)

    # Keys are handled in order, each once the last has been answered, so that typing ahead
    # picks from the page that the user expects and never from the one before.

    def on_key(self, event: Key) -> None:
        if self.room.server is None:
            return  # a replay's keys are its own
        page, key = self._page(), event.key
        goes_back = key == "escape" and not page.is_top and page.name != "visiting"
        takes_enter = key == "enter" and page.name != "visiting"
        if key in self.screen.active_bindings and not goes_back and not takes_enter:
            return
        event.stop()
        is_step = page.name == "fetch" and key.lower() in STEERING
        if not is_step or (self._keys.empty() and key != self._current_key):
            self._keys.put_nowait(key)  # but a held key must leave no steps behind

    async def _handle_keys(self) -> None:
        while True:
            self._current_key = await self._keys.get()
            self._notice.say("")
            try:
                await self._handle(self._current_key, self._page())
            except Refusal as refusal:
                self._notice.say(refusal.message[:1].upper() + refusal.message[1:])
            self._current_key = None
            self.show(())

    async def _handle(self, key: str, page: Page) -> None:
        if key == "escape":
            await self.pages.back_out()
        elif page.name == "guessing":
            await self._type_guess(key)
        elif page.name == "fetch" and key.lower() in STEERING:
            await self.room.act({"do": "step", "to": STEERING[key.lower()]})
        elif page.name == "about" and key in _CURSOR_KEYS:
            self.query_one("#page").scroll_relative(y=_CURSOR_KEYS[key], animate=False)
        elif page.choices and key in _CURSOR_KEYS:
            self._cursor = (self._cursor + _CURSOR_KEYS[key]) % len(page.choices)
        elif page.choices and key in (*page.by_key, "enter"):
            self._cursor = self._cursor if key == "enter" else list(page.by_key).index(key)
            await self._choose(page.choices[self._cursor])
        elif page.is_left_by(key):
            self.leave()

    async def _choose(self, choice: MenuItem) -> None:
        if choice.asks and not choice.refusal:
            is_sure = await self.app.push_screen_wait(Confirmation(*choice.asks))
            while not self._keys.empty():  # they were typed before the question was seen
                self._keys.get_nowait()
            if not is_sure:
                return
        await self.pages.choose(choice)

    async def _type_guess(self, key: str) -> None:
        if key == "enter" and self._typed:
            number, self._typed = int(self._typed), ""
            await self.pages.guess(number)
        elif key == "backspace":
            self._typed = self._typed[:-1]
        elif key.isdecimal():
            self._typed = (self._typed + key)[:_MAX_DIGITS]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_keeper = self.room.seat is not None and not self.pages.is_closed
        return action not in ("move", "carers", "new_token") or is_keeper

    def action_diary(self) -> None:
        self.app.push_screen(DiaryDialog(self.pages.pet))

    def action_move(self) -> None:
        async def move() -> None:
            await self.app.push_screen(MovingDialog(await ownership.transfer(self.room)))

        self.attempt(move())

    def action_carers(self) -> None:
        self.attempt(manage_carers(self))

    def action_new_token(self) -> None:
        async def replace() -> None:
            why = "Anyone who has the old token loses this seat. You keep it."
            if await self.app.push_screen_wait(Confirmation("Replace your token?", why)):
                ticket = await ownership.replace_token(*ownership.ticket_of(self.room))
                self.app.notify("Your token is replaced.")
                self.screen.dismiss(Visit(self.room.id, (ticket,)))

        self.attempt(replace())
