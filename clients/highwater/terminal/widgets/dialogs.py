"""Small dialogs. Escape closes any of them with None."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.events import DescendantFocus
from textual.screen import ModalScreen
from textual.widgets import Button, OptionList, Static

from highwater.terminal.widgets.form import Form
from highwater.terminal.widgets.refusals import place_refusal
from highwater.terminal.widgets.title_bar import Line
from highwater_protocol.errors import Refusal
from highwater_protocol.values import Map, printable

T = TypeVar("T")


class Menu(OptionList):
    """A list that WASD and hjkl move through too."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k,w", "cursor_up", show=False),
        Binding("j,s", "cursor_down", show=False),
    ]


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]
    HINT = "esc close"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="dialog") as frame:
            frame.border_title = Text(printable(self._heading))
            frame.border_subtitle = self.HINT
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.close(None)

    def close(self, answer: T | None) -> None:
        if self.is_active:  # a second key may already be on its way
            self.dismiss(answer)


class Choice(Dialog[int]):
    """Closes with the index of what was picked."""

    HINT = "enter choose · esc close"

    def __init__(self, heading: str, choices: Sequence[str], question: str = "") -> None:
        super().__init__(heading)
        self._choices, self._question = choices, question

    def compose_body(self) -> ComposeResult:
        if self._question:
            yield Static(Text(printable(self._question)), classes="lead")
        yield Menu(*(Text(printable(choice)) for choice in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_index)


class FormDialog(Dialog[T]):
    """Asks for a schema's values, and stays open, with the reason, until `submit` takes them."""

    AUTO_FOCUS = ".control"
    HINT = "enter confirm · ↑↓ move · ←→ change · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(
        self,
        heading: str,
        verb: str,
        forms: Sequence[Form],
        submit: Callable[..., Awaitable[T]],
        lead: str = "",
    ) -> None:
        """`submit` gets each form's values as one argument."""
        super().__init__(heading)
        self._verb, self._forms, self._submit, self._lead = verb, forms, submit, lead
        self._fields = [field for form in forms for field in form.fields]
        self.problem = Line(id="problem")
        self._about = Line(id="about")
        self._is_busy = False

    def compose_body(self) -> ComposeResult:
        if self._lead:
            yield Static(Text(printable(self._lead)), classes="lead")
        yield _Fields(*self._forms, can_focus=False)
        yield self._about
        with HorizontalGroup(id="verdict"):
            yield Button(self._verb, variant="primary", compact=True)
            yield self.problem

    def on_button_pressed(self) -> None:
        self.action_submit()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        focused = (field for field in self._fields if field.control is event.widget)
        self._about.say(next((field.about for field in focused), ""))

    def action_submit(self) -> None:
        if not self._is_busy:
            self._is_busy = True
            self.run_worker(self._try())

    async def _try(self) -> None:
        for field in self._fields:
            field.show_fault("")
        try:
            self.close(await self._submit(*(form.read() for form in self._forms)))
        except Refusal as refusal:
            self.problem.say(place_refusal(self._fields, refusal), layout=True)
        finally:
            self._is_busy = False


class Confirmation(FormDialog[bool]):
    """Asks before anything that cannot be undone. No key pressed twice can answer it."""

    HINT = "enter confirm · esc cancel"

    def __init__(self, question: str, warning: str) -> None:
        async def submit(values: Map) -> bool:
            return str(values.get("answer", "")).strip().lower() in ("y", "yes")

        field = text_field("Type yes", "Or just y. Any other answer changes nothing")
        super().__init__(
            question, "Confirm", [Form({"properties": {"answer": field}})], submit, warning
        )


class _Fields(VerticalScroll, inherit_bindings=False):
    """Follows the focus, and leaves the arrows to move it."""


def text_field(title: str, about: str = "", **more: Any) -> Map:
    return {"type": "string", "title": title, "description": about, **more}
