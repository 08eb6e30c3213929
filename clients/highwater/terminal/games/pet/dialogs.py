"""Adopting a pet, reading its diary, and moving it to another device."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from highwater.client.known_server import KnownServer
from highwater.terminal.entering import RoomPlan, Visit, begin, usual_name
from highwater.terminal.games.pet import drawing, ownership, wording
from highwater.terminal.games.pet.ownership import moving_instructions
from highwater.terminal.plans import Plan
from highwater.terminal.view import GameView
from highwater.terminal.widgets.dialogs import Choice, Confirmation, Dialog, FormDialog, text_field
from highwater.terminal.widgets.form import Form
from highwater.terminal.wording import reach_of
from highwater_protocol.rest import GameInfo, Transfer
from highwater_protocol.values import Map, printable

_QUIET_ZONE = 2
_PORTRAIT_S = 0.15


class AdoptionDialog(FormDialog[Visit]):
    DEFAULT_CSS = "AdoptionDialog #portrait { height: 12; text-align: center; }"

    def __init__(self, server: KnownServer, game: GameInfo, plan: Plan) -> None:
        async def submit(chosen: Map, fields: Map) -> Visit:
            wanted = RoomPlan(game, plan.name or usual_name(server), {"options": chosen, **fields})
            return await begin(server, wanted)

        secret = text_field("Password", "What carers need to join", writeOnly=True)
        forms = [
            Form(game.options, under="options"),
            Form({"properties": {"password": secret}}, plan.fields),
        ]
        super().__init__("Adopt a pet", "Adopt", forms, submit)
        self._portrait = Static(id="portrait")
        self._species = next(field for field in forms[0].fields if field.key == "species")

    def compose_body(self) -> ComposeResult:
        yield self._portrait
        yield from super().compose_body()

    def on_mount(self) -> None:
        _fit_24_lines(self)
        self._draw_portrait()
        self.set_interval(_PORTRAIT_S, self._draw_portrait)

    def _draw_portrait(self) -> None:
        pet = {
            "species": self._species.control.value,
            "mood": "happy",
            "fetch": None,
            "sleep": None,
        }
        self._portrait.update(drawing.scene(pet, 0, colour=not self.app.no_color), layout=False)


class DiaryDialog(Dialog[None]):
    HINT = "↑↓ scroll · esc close"

    def __init__(self, pet: Map) -> None:
        super().__init__(f"The diary of {pet['name']}, by age")
        self._entries = wording.diary_lines(pet["diary"])

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(drawing.lines(reversed(self._entries))))


class MovingDialog(Dialog[None]):
    DEFAULT_CSS = """
    MovingDialog #qr { width: auto; margin-right: 2; }
    MovingDialog #how { width: 1fr; }
    """
    HINT = "c copy the link · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy")]

    def __init__(self, moving: Transfer) -> None:
        super().__init__("Move to another device")
        self._moving = moving

    def compose_body(self) -> ComposeResult:
        moving = self._moving
        steps = [*moving_instructions(moving), "In a terminal: highwater pet LINK"]
        if reach_of(moving.url):
            steps.append("Other machines need the server to run as `highwater serve --lan`.")
        how = Text("\n\n".join(map(printable, steps)))
        how.highlight_words([moving.code], "bold #ffd23f")
        with HorizontalGroup():
            yield Static(_qr_code(moving.qr), id="qr")
            yield Static(how, id="how")
        yield Static(drawing.lines([moving.url], "bold"))

    def on_mount(self) -> None:
        _fit_24_lines(self)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._moving.url)
        self.notify("Link copied, if your terminal allows it.")


async def manage_carers(view: GameView) -> None:
    room, ask = view.room, view.app.push_screen_wait
    seats = ownership.removable_carers(room)
    labels = ["Stop being a carer" if room.seat else f"Evict {room.name_of(s)}" for s in seats]
    owners = [] if room.seat else ["Invite a carer, with a new password", "Let nobody else join"]
    picked = await ask(Choice("Carers", ["Show the link", *labels, *owners], ownership.INVITATION))

    async def invite(values: Map) -> str:
        return await ownership.invite(room, values.get("password", ""))

    if picked == 0:
        await view.screen.run_action("invite")
    elif picked and picked <= len(seats):
        effect = "The seat becomes free." if room.seat else "The password stops working too."
        if await ask(Confirmation(f"{labels[picked - 1]}?", effect)):
            await ownership.evict(room, seats[picked - 1])
            if room.seat:
                view.leave()
    elif picked == len(seats) + 1:
        form = Form({"properties": {"password": text_field("Password", "It replaces the old one")}})
        if outcome := await ask(FormDialog("Invite a carer", "Invite", [form], invite)):
            view.notify(outcome)
            await view.screen.run_action("invite")
    elif picked:
        view.notify(await ownership.invite(room, None))


def _fit_24_lines(dialog: Widget) -> None:
    dialog.query_one("#dialog").styles.padding = (0, 1)


def _qr_code(rows: list[str]) -> Text:
    """The light modules are the ink, so that it also scans on a dark terminal without colour."""
    margin = ["0" * len(rows)] * _QUIET_ZONE
    framed = [row.center(len(rows) + 2 * _QUIET_ZONE, "0") for row in (*margin, *rows, *margin)]
    framed.append("1" * len(framed))
    drawn = [
        "".join("█▄▀ "[int(top) + 2 * int(under)] for top, under in zip(*pair, strict=True))
        for pair in zip(framed[::2], framed[1::2], strict=False)
    ]
    return Text.assemble(("\n".join(drawn), "#ffffff on #000000"))
