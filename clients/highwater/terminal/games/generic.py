"""Any game that has no view of its own: its state as text, and its actions as a list."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, TypeGuard

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, OptionList, Static

from highwater.terminal.games.trace import Trace
from highwater.terminal.room import Room
from highwater.terminal.theme import seat_colour
from highwater.terminal.view import GameView, PlainView
from highwater_protocol.codec import json_or_text
from highwater_protocol.values import Map, printable

_FEW_ACTIONS = 8
"""More than these get a line to search them."""
_MOST_ACTIONS = 200


def outline(fields: Map, indent: str = "") -> Iterator[str]:
    for key, value in fields.items():
        label = f"{indent}{printable(key)}:"
        if isinstance(value, dict) and value:
            yield label
            yield from outline(value, indent + "  ")
        elif isinstance(value, str) and "\n" in value:
            yield label
            yield from (f"{indent}  {printable(line)}" for line in value.rstrip().split("\n"))
        elif _is_list_of(list, value):
            yield label
            cells = [[_word(cell) or "·" for cell in row] for row in value]
            width = max((cell_len(cell) for row in cells for cell in row), default=0)
            yield from (f"{indent}  {' '.join(c.rjust(width) for c in row)}" for row in cells)
        elif _is_list_of(dict, value) or _is_drawing(value):
            yield label
            yield from (f"{indent}  {_word(entry)}" for entry in value)
        elif _is_list_of(str, value):
            yield f"{label} {', '.join(map(_word, value))}"
        else:
            yield f"{label} {'none' if value in (None, [], {}) else _word(value)}"


def _is_list_of(kind: type, value: object) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and bool(value) and all(type(each) is kind for each in value)


def _is_drawing(value: object) -> TypeGuard[list[Any]]:
    """Lines of one length, with more signs in them than letters."""
    if not isinstance(value, list) or not all(isinstance(line, str) for line in value):
        return False
    lines: list[str] = value
    if len(lines) < 3 or len(set(map(len, lines))) > 1 or len(lines[0]) < 3:
        return False
    signs = "".join(lines)
    return 2 * sum(map(str.isalnum, signs)) < len(signs)


def _word(value: object) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _secrets(room: Room) -> Iterator[tuple[int, str, list[str]]]:
    """Each private view that is shown: its seat, a heading and its lines."""
    state, viewer = room.state, room.viewer
    owned = [(viewer, state.get("private"))] if isinstance(viewer, int) else []
    for seat, own in enumerate(state["revealed"]) if "revealed" in state else owned:
        if own:
            who = "you see" if room.seats == [seat] else f"{room.name_of(seat)} sees"
            yield seat, f"Only {who}:", list(outline(own, "  "))


class PlainGeneric(PlainView):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._printed: list[str] = []

    def opening(self) -> list[str]:
        lines = list(outline(self.room.state["game"]))
        for _, heading, own in _secrets(self.room):
            lines += [heading, *own]
        if legal := self.room.legal_for(self.room.mover):
            lines.append(f"Actions: {', '.join(map(_word, legal))}")
        self._printed = lines
        return lines

    def changed(self, events: Sequence[Map]) -> list[str]:
        before, lines = self._printed, self.opening()
        return [*(printable(event["text"]) for event in events), *(lines * (lines != before))]


class GenericView(GameView):
    PLAIN = PlainGeneric
    HELP = (
        "This client has no picture of this game, so it shows the state as the server sends it. "
        "Pick an action from the list, or type one as a word or as JSON. In a long list, / finds "
        "an action. Tab moves to the state, which the arrows then scroll."
    )
    DEFAULT_CSS = """
    GenericView { padding: 0 1; }
    GenericView > VerticalScroll { height: 1fr; }
    GenericView > #own { height: auto; max-height: 50%; }
    GenericView > OptionList { height: auto; max-height: 6; margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "find", "Find", tooltip="Find an action in a long list"),
        Binding("down", "to_list", show=False),
        Binding("escape", "to_list", show=False),
    ]

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._legal: list[Any] | None = []
        self._listed: list[Any] = []
        self._text, self._own = Static(), Static()
        self._trace, self._moves = Trace(room), Static()
        self._choices = OptionList(compact=True)
        self._typed = Input(compact=True)

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._text)
        yield VerticalScroll(self._own, id="own")
        yield self._moves
        yield self._choices
        yield self._typed

    def show(self, events: Sequence[Map]) -> None:
        self._text.update(Text("\n".join(outline(self.room.state["game"]))))
        own = [
            Text.assemble((heading, f"bold {seat_colour(seat)}"), "\n", "\n".join(lines))
            for seat, heading, lines in _secrets(self.room)
        ]
        self._own.update(Text("\n").join(own))
        self.query_one("#own").display = bool(own)
        self._moves.update(Text("\n".join(self._trace.lines), "dim"))
        self._moves.display = bool(self._trace.lines)
        legal = self.room.legal_for(self.room.mover)
        is_new = legal != self._legal
        if is_new:
            self._legal = None if legal is None else list(legal)
            self._typed.clear()
            self._list()
        self._choices.display = bool(legal)
        self._typed.display = legal is None or len(legal) > _FEW_ACTIONS
        hint = (
            f"/ finds one of {len(legal)} actions" if legal else "An action, as a word or as JSON"
        )
        self._typed.placeholder = hint
        if self.screen.focused in (None, self) or (is_new and self.has_focus_within):
            shown = (widget for widget in (self._choices, self._typed) if widget.display)
            next(shown, self).focus()
        self.refresh_bindings()

    def act(self, action: Any) -> None:
        self._trace.sent = _word(action)
        super().act(action)

    def _list(self) -> None:
        wanted = self._typed.value.strip().casefold()
        found = [action for action in self._legal or () if wanted in _word(action).casefold()]
        found.sort(key=lambda action: _word(action).casefold() != wanted)
        self._listed = found[:_MOST_ACTIONS]
        self._choices.set_options(Text(_word(action)) for action in self._listed)
        self._choices.highlighted = 0 if self._listed else None

    def seat_note(self, seat: int) -> str:
        scores = (self.room.state["result"] or {}).get("scores", [])
        return _word(scores[seat]) if seat < len(scores) else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_long = len(self._legal or ()) > _FEW_ACTIONS
        return is_long and (action == "find" or self._typed.has_focus)

    def action_find(self) -> None:
        self._typed.focus()

    def action_to_list(self) -> None:
        self._choices.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._listed):
            self.act(self._listed[event.option_index])

    def on_input_changed(self) -> None:
        self._list()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._legal is None:
            self.act(json_or_text(event.value.strip()))
            self._typed.clear()
        elif self._listed:
            self.act(self._listed[0])
