"""The menu and the pages under it, for the screen and for plain mode alike.

The server says what is allowed and why not. This only remembers which page is open.
"""

from collections.abc import Callable

import attrs

from highwater.client.live_room import Update
from highwater.terminal.games.pet import garden_pages, ownership, wording
from highwater.terminal.games.pet.page import MenuItem, Page, Question
from highwater.terminal.games.pet.sleep import SleepClock
from highwater.terminal.room import Room
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.messages import Diff
from highwater_protocol.rest import DailyTable
from highwater_protocol.values import Map

_ASKS_FIRST = ("buy", "sleep", "about")
_GAMES = {"fetched": "fetch", "guessed": "guessing", "yard": "yard", "daily": "daily"}
_IN_GARDEN = ("shop", "tricks", "daily", "bought")
_DESTRUCT = {"do": "destruct"}


_BACK = MenuItem("Go back", opens="main")


class Pages:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._open = "main"
        self._outcome = self._last_game = ""
        self._creators: list[str] = []
        self._table = DailyTable("", [], [])
        self._doubted: int | None = None
        self._sleep = SleepClock(room.options["speed"])
        room.listen(self._hear)  # at once, since the next key may be read before the next frame

    @property
    def pet(self) -> Map:
        pet: Map = self._room.state["game"]
        is_live = self._room.server is not None and not self.is_closed
        return {**pet, "sleep": self._sleep.read(pet["sleep"])} if is_live else pet

    @property
    def is_closed(self) -> bool:
        return self._room.state.get("result") is not None

    @property
    def alarm(self) -> str:
        return "" if self.is_closed else wording.alarm(self.pet)

    @property
    def leaving_action(self) -> Map | None:
        """A pet that is left asleep dies of it. Watching over it is the owner's job."""
        return {"do": "wake"} if self.pet["sleep"] and self._room.seat == 0 else None

    def _hear(self, update: Update) -> None:
        if self._room.seat is None or not isinstance(update, Diff):
            return
        for event in update.events or ():
            if event["kind"] in _GAMES:
                self._open, self._last_game = "played", _GAMES[event["kind"]]
                self._outcome = event["text"]
        if self.pet["activity"] != "awake":
            self._open = "main"

    def current(self) -> Page:
        activity = self.pet["activity"]
        builders: dict[str, Callable[[], Page]] = {
            "buy": self._foods,
            "fed": self._fed,
            "sleep": self._bedtime,
            "about": self._about,
            "played": self._played,
            "asleep": self._asleep,
            "dead": self._dead,
            "confirming": self._confirming,
            "fetch": self._fetch,
            "guessing": self._guessing,
        }
        if garden := self.pet.get("garden"):
            builders |= {
                "garden": lambda: garden_pages.overview(garden),
                "shop": lambda: garden_pages.shop(garden),
                "bought": lambda: Page("bought", self._outcome, choices=[garden_pages.BACK]),
                "tricks": lambda: garden_pages.tricks(garden),
                "daily": lambda: garden_pages.daily(garden, self._table),
            }
        if self.is_closed:
            return Page("closed")
        if self._room.seat is None:
            return self._about() if self._open == "about" else self._visiting()
        return builders.get(self._open if activity == "awake" else activity, self._main)()

    async def choose(self, choice: MenuItem) -> None:
        if choice.refusal:
            raise Refusal(Code.ILLEGAL_ACTION, choice.refusal)
        if choice.action and (choice.action != _DESTRUCT or self.pet["activity"] != "confirming"):
            await self._room.act(choice.action)
        if choice.action == _DESTRUCT:
            await self._room.act({"do": "confirm"})
        if choice.begins_daily:
            await ownership.begin_daily(self._room)
        if choice.opens == "daily" and self._room.server:
            self._table = await self._room.server.client.daily_table(self._room.game)
        if choice.opens in ("fed", "bought"):
            self._outcome = self.pet["diary"][-1]["text"]
        if choice.opens == "about" and self._room.server:
            self._creators = (await self._room.server.client.info()).creators
        self._open = choice.opens or self._open

    async def back_out(self) -> None:
        is_busy = self.current().name in ("confirming", "fetch", "guessing")
        back = garden_pages.BACK if self._open in _IN_GARDEN else _BACK
        await self.choose(MenuItem("Stop", {"do": "stop"}) if is_busy else back)

    async def guess(self, number: int) -> None:
        """A number that the hints have ruled out is sent only when it is given twice running."""
        low, high = self.pet["guess"]["low"], self.pet["guess"]["high"]
        doubted, self._doubted = self._doubted, None
        if 1 <= number <= 100 and not low <= number <= high and number != doubted:
            self._doubted = number
            warning = f"{number} is ruled out: it is from {low} to {high}. Type it again to insist."
            raise Refusal(Code.ILLEGAL_ACTION, warning)
        await self._room.act({"do": "guess", "number": number})

    def _entry(self, do: str) -> Map:
        entries: list[Map] = self.pet["menu"]
        return next(entry for entry in entries if entry["do"] == do)

    def _choice(self, do: str) -> MenuItem:
        entry = self._entry(do)
        is_barred = entry["owner_only"] and self._room.seat
        refusal = "only the owner may do that" if is_barred else entry["refusal"]
        if do in _ASKS_FIRST:
            return MenuItem(entry["label"], opens=do, refusal=refusal)
        if do == "destruct":
            asks = Question(f"Self-destruct {self.pet['name']}?", entry["help"])
            refusal = refusal if is_barred or self.pet["activity"] != "confirming" else None
            return MenuItem(entry["label"], _DESTRUCT, refusal=refusal, key="4", asks=asks)
        return MenuItem(entry["label"], {"do": do}, refusal=refusal)

    def _main(self) -> Page:
        choices = [self._choice(entry["do"]) for entry in self.pet["menu"]]
        return Page("main", choices=[*choices, garden_pages.gate(self.pet.get("garden"))])

    def _visiting(self) -> Page:
        if self.pet["fetch"] or self.pet["guess"]:
            playing = self._fetch() if self.pet["fetch"] else self._guessing()
            return Page("visiting", playing.heading, playing.text[:-1])
        text = ["Only its owner and carers can look after this pet."]
        visiting = Page("visiting", "You are visiting", text, [self._choice("about")])
        return visiting if self._room.server else Page("visiting")  # a replay has no menu

    def _foods(self) -> Page:
        foods = [
            MenuItem(
                f"{food['name']:<14}{food['price'] or 'free':>4}",
                {"do": "buy", "food": number},
                "fed",
                food["gives"],
                food["lock"],
                asks=Question(f"Buy the {food['name'].lower()}?", food["warning"])
                if "warning" in food
                else None,
            )
            for number, food in enumerate(self.pet["foods"], 1)
        ]
        return Page("buy", "Buy food", choices=[*foods, _BACK])

    def _fed(self) -> Page:
        again = MenuItem("Cancel", opens="buy", note="the food menu again")
        return Page("fed", self._outcome, (), [again, attrs.evolve(_BACK, note="the main menu")])

    def _bedtime(self) -> Page:
        text = [self._entry("sleep")["help"], "Quitting or losing the connection wakes it."]
        choices = [MenuItem("Go to sleep", {"do": "sleep"}, "main"), _BACK]
        return Page("sleep", "Before it lies down", text, choices)

    def _asleep(self) -> Page:
        return Page(
            "asleep",
            choices=[MenuItem("Wake up", {"do": "wake"}, key="2"), self._choice("destruct")],
        )

    def _dead(self) -> Page:
        again = attrs.evolve(self._choice("destruct"), note="start again with a new pet")
        return Page("dead", self.pet["feeling"], choices=[again])

    def _confirming(self) -> Page:
        choices = [
            MenuItem("No, keep it", {"do": "stop"}),
            self._choice("destruct"),
        ]
        heading = f"Self-destruct {self.pet['name']}?"
        return Page("confirming", heading, [self._entry("destruct")["help"]], choices)

    def _fetch(self) -> Page:
        fetch = self.pet["fetch"]
        heading = f"Fetch: {fetch['points']} points, moves left: {fetch['moves_left']}"
        stop = MenuItem("Stop playing", {"do": "stop"})
        rules = "Mud takes two moves, and a bone is worth three treats."
        text = [f"{fetch['name']}. {rules}"] if "name" in fetch else []
        return Page("fetch", heading, [*text, "Steer to the treats with the arrows."], [stop])

    def _guessing(self) -> Page:
        guess = self.pet["guess"]
        heading = f"From {guess['low']} to {guess['high']}, tries left: {guess['tries_left']}"
        hints = [f"{guess['tried'][-1]}? Go {guess['hint']}!"] if guess["hint"] else []
        return Page("guessing", heading, [*hints, "Type a number, then Enter."])

    def _played(self) -> Page:
        if self._last_game == "daily":
            table = MenuItem("See the table", opens="daily")
            return Page("played", self._outcome, choices=[table, garden_pages.PLAY_AGAIN])
        if self._last_game == "yard" and (garden := self.pet.get("garden")):
            again = MenuItem("Play again", {"do": "yard"}, note=garden["yard"]["name"])
            return Page("played", self._outcome, choices=[garden_pages.BACK, again])
        if self._last_game == "yard":
            return self._main()
        again = attrs.evolve(self._choice(self._last_game), label="Play again")
        return Page("played", self._outcome, choices=[_BACK, again])

    def _about(self) -> Page:
        text = [
            entry["help"] if entry["do"] == "about" else f"{entry['label']}: {entry['help']}"
            for entry in self.pet["menu"]
        ]
        return Page("about", "About", [*text, f"Creators: {', '.join(self._creators)}"], [_BACK])
