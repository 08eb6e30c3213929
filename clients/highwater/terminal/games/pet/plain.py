"""A pet as lines of text."""

import asyncio
from collections.abc import Sequence

from highwater.terminal.console import Console
from highwater.terminal.games.pet import ownership, search, wording
from highwater.terminal.games.pet.page import MenuItem
from highwater.terminal.games.pet.pages import Pages
from highwater.terminal.keys import STEERING
from highwater.terminal.room import Room
from highwater.terminal.view import PlainView
from highwater.terminal.wording import reach_of
from highwater_protocol.errors import bad_request
from highwater_protocol.values import Map

_ALARM_EVERY_S = 10


class PlainPet(PlainView):
    HELP = (
        "Type a number from the menu, or: back, diary, move (to another device), carers, "
        "invite PASSWORD, uninvite, evict SEAT. On the main menu anything else leaves."
    )

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._pages = Pages(room)
        self._in_command = False
        self._page_printed = ""
        self._alarm_printed: int | None = None
        self._asked: MenuItem | None = None
        self._countdown: asyncio.TimerHandle | None = None
        search.note_server(room)

    def opening(self) -> list[str]:
        pet = self._pages.pet
        news = wording.news(pet, self.room.seat)
        return [
            f"{pet['name']}, a {pet['stage']} {pet['species']}, {wording.age(pet['age_h'])} old.",
            *(["While you were away:", *news] if news else []),
            *self._page(),
            *self._alarm(),
        ]

    def changed(self, events: Sequence[Map]) -> list[str]:
        page = self._pages.current()
        is_new_page = page.name != self._page_printed or (self.room.seat is None and events)
        is_news = is_new_page and not self._in_command
        told = [event["text"] for event in events]
        if self._in_command and page.name in ("buy", "played", "shop"):
            told = []  # the next page has it as its heading
        return [*told, *(self._page() if is_news else []), *self._alarm()]

    async def command(self, line: str) -> bool:
        self._in_command = True
        try:
            said = await self._handle(line.strip())
        finally:
            self._in_command = False
        if said is not None:
            Console().say_all(said or self._page())
        return said is not None

    def leaving_action(self) -> Map | None:
        self._in_command = True  # so that no menu is printed after the pet wakes
        return self._pages.leaving_action

    async def _handle(self, line: str) -> list[str] | None:
        """What to say instead of the page that follows, or None to leave."""
        page, typed = self._pages.current(), line.lower()
        asked, self._asked = self._asked, None
        if asked:
            if typed == "yes":
                await self._pages.choose(asked)
        elif choice := page.by_key.get(typed):
            if choice.asks and not choice.refusal:
                self._asked = choice
                return [*choice.asks, "Type yes to go on. Any other answer changes nothing."]
            await self._pages.choose(choice)
        elif typed in ("back", "stop"):
            await self._pages.back_out()
        elif page.name == "fetch" and typed in STEERING:
            await self.room.act({"do": "step", "to": STEERING[typed]})
        elif page.name == "guessing" and typed.isdecimal():
            await self._pages.guess(int(typed.lstrip("0")[:9] or "0"))
        elif said := await self._owner_command(typed.partition(" ")[0], line.partition(" ")[2]):
            return said
        elif page.is_left_by(typed):
            return None
        else:
            what = {"fetch": "up, down, left or right", "guessing": "your guess"}
            raise bad_request(f"Type {what.get(page.name, 'a number from the list')}, or back.")
        return []

    async def _owner_command(self, word: str, rest: str) -> list[str]:
        room = self.room
        carers = {str(seat): room.name_of(seat) for seat in ownership.removable_carers(room)}
        match word:
            case "diary":
                return wording.diary_lines(self._pages.pet["diary"])
            case "move":
                moving = await ownership.transfer(room)
                return [*_link(moving.url), *ownership.moving_instructions(moving)]
            case "evict" if rest in carers:
                await ownership.evict(room, int(rest))
                return [f"{carers[rest]} is no longer a carer."]
            case "uninvite":
                return [await ownership.invite(room, None)]
            case "invite" if rest:
                return [
                    await ownership.invite(room, rest),
                    *await self._owner_command("carers", ""),
                ]
            case "carers" | "evict" | "invite":
                link = _link((await room.server.client.room(room.id)).url) if room.server else []
                listed = [f"Seat {seat}: {name}" for seat, name in carers.items()]
                return [*listed, ownership.INVITATION, *link]
        return []

    def _page(self) -> list[str]:
        pet, page = self._pages.pet, self._pages.current()
        self._page_printed = page.name
        told = [page.heading, *page.text]
        if page.is_top or page.name in ("visiting", "buy"):
            figures = ", ".join(f"{name} {pet[name]}" for name in (*wording.METERS, "cash"))
            told = [f"{pet['feeling']} {figures.capitalize()}.", *told[page.name == "dead" :]]
        if fetch := pet["fetch"]:
            (row, col), yard = fetch["pos"], list(fetch["yard"])
            yard[row] = f"{yard[row][:col]}@{yard[row][col + 1 :]}"
            told += [*yard, f"@ is {pet['name']}, * a treat and # a bush."]
            told += ["~ is mud, and $ a bone."] if "name" in fetch else []
        elif page.name == "garden":
            owned = [each["name"].lower() for each in pet["garden"]["things"] if each["owned"]]
            told += [f"{pet['name']} has: {', '.join(owned)}."] if owned else []
        for number, choice in page.by_key.items():
            aside = choice.refusal or choice.note
            told.append(f"{number}. {choice.label.strip()}{aside and f' ({aside})'}")
        return [line for line in told if line]

    def _alarm(self) -> list[str]:
        pet, before = self._pages.pet, self._alarm_printed
        alarm = self._pages.alarm
        if self._countdown is not None:
            self._countdown.cancel()
        if pet["sleep"] and pet["sleep"]["left_s"] and self.room.server:  # in case no diff comes
            loop = asyncio.get_running_loop()
            self._countdown = loop.call_later(1.5, lambda: Console().say_all(self._alarm()))
        self._alarm_printed = (pet["sleep"]["left_s"] - 1) // _ALARM_EVERY_S if alarm else None
        return [alarm] if alarm and self._alarm_printed != before else []


def _link(url: str) -> list[str]:
    return [line for line in (url, reach_of(url)) if line]
