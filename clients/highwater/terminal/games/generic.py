"""Any game that has no view of its own: its state as text, and its actions as a list."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input, OptionList, Static

from highwater.terminal.room import Room
from highwater.terminal.view import GameView, PlainView
from highwater_protocol.codec import json_or_text
from highwater_protocol.values import Map, printable


def outline(fields: Map, indent: str = "") -> Iterator[str]:
    for key, value in fields.items():
        label = f"{indent}{printable(key)}:"
        if isinstance(value, dict) and value:
            yield label
            yield from outline(value, indent + "  ")
        elif _is_list_of(list, value):
            yield label
            cells = [[_word(cell) or "·" for cell in row] for row in value]
            width = max((cell_len(cell) for row in cells for cell in row), default=0)
            yield from (f"{indent}  {' '.join(c.rjust(width) for c in row)}" for row in cells)
        elif _is_list_of(dict, value):
            yield label
            yield from (f"{indent}  {_word(entry)}" for entry in value)
        else:
            yield f"{label} {_word(value)}"


def _is_list_of(kind: type, value: object) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and bool(value) and all(type(each) is kind for each in value)


def _word(value: object) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


class PlainGeneric(PlainView):
    def opening(self) -> list[str]:
        state = self.room.state
        lines = list(outline(state["game"]))
        if state.get("legal") and state.get("turn") in self.room.seats:
            lines.append(f"Actions: {', '.join(map(_word, state['legal']))}")
        return lines


class GenericView(GameView):
    PLAIN = PlainGeneric
    HELP = (
        "This client has no picture of this game, so it shows the state as the server sends it. "
        "Pick an action from the list, or type one as a word or as JSON."
    )
    DEFAULT_CSS = """
    GenericView { padding: 0 1; }
    GenericView > VerticalScroll { height: 1fr; }
    GenericView > OptionList { height: auto; max-height: 8; }
    """

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._legal: list[Any] = []
        self._text = Static()
        self._choices = OptionList(compact=True)
        self._typed = Input(placeholder="An action, as a word or as JSON", compact=True)

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._text)
        yield self._choices
        yield self._typed

    def show(self, events: Sequence[Map]) -> None:
        state = self.room.state
        self._text.update(Text("\n".join(outline(state["game"]))))
        may_act = bool(self.room.seats) and state["status"] == "playing"
        legal = list(state["legal"] or ()) if may_act and state["turn"] in self.room.seats else []
        if legal != self._legal:
            self._legal = legal
            self._choices.set_options(Text(_word(action)) for action in legal)
            self._choices.highlighted = 0 if legal else None
        self._choices.display = bool(legal)
        self._typed.display = may_act and state["legal"] is None
        if self.has_focus_within or self.screen.focused is None:
            shown = (widget for widget in (self._choices, self._typed) if widget.display)
            next(shown, self).focus()

    def seat_note(self, seat: int) -> str:
        scores = (self.room.state["result"] or {}).get("scores", [])
        return _word(scores[seat]) if seat < len(scores) else ""

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._legal):
            self._send(self._legal[event.option_index])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._send(json_or_text(event.value.strip()))
        self._typed.clear()

    def _send(self, action: Any) -> None:
        turn = self.room.state["turn"]
        self.attempt(self.room.act(action, turn if turn in self.room.seats else None))
