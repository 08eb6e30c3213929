"""A form made from a JSON Schema, so that any game's options can be set."""

import json
import re
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widget import Widget
from textual.widgets import Input, Label

from highwater.terminal.disk import read_text, typed_path
from highwater.terminal.widgets.title_bar import Line
from highwater_protocol.codec import json_or_text
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import Map, printable, quoted

_JSON_TYPES: dict[type, set[str]] = {
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    list: {"array"},
    dict: {"object"},
}


class Picker(Widget, can_focus=True):
    """One of a few values. Unlike a drop-down list, it leaves up and down to move the focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)", show=False),
        Binding("left", "turn(-1)", show=False),
    ]

    def __init__(self, choices: list[object], value: object) -> None:
        super().__init__()
        self._choices = choices
        self.value = value if value in choices else choices[0]

    def render(self) -> Text:
        shown = ("no", "yes")[self.value] if isinstance(self.value, bool) else _typed(self.value)
        return Text(f"◂ {printable(shown)} ▸")

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, way: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + way) % len(self._choices)]
        self.refresh()


class Field(VerticalGroup):
    """One property: its name, its control and what is wrong with it. `about` describes it."""

    def __init__(self, key: str, schema: Map, value: object = None, under: str = "") -> None:
        super().__init__()
        self.key, self._schema = key, schema
        self.path = f"{under}.{key}" if under else key
        self.title: str = schema.get("title", _title_of(key))
        self.fault = Line(classes="fault")
        self.fault.display = False
        kinds = schema.get("type", [])
        self._kinds = [kinds] if isinstance(kinds, str) else kinds
        self._is_file = "contentMediaType" in schema
        self.control = self._control(value).add_class("control")
        self.about: str = schema.get("description", "")
        if "minimum" in schema and "maximum" in schema:
            self.about += f" ({schema['minimum']} to {schema['maximum']})"

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Label(Text(printable(self.title)), classes="name"), self.control)
        yield self.fault

    def show_fault(self, text: str) -> None:
        self.fault.say(text, layout=True)
        self.fault.display = bool(text)

    def _control(self, value: object) -> Input | Picker:
        default = self._schema.get("default")
        if choices := self._schema.get("enum") or (self._kinds == ["boolean"] and [False, True]):
            return Picker(choices, default if value is None else value)
        hint = "a file's path" if self._is_file else "" if default is None else _typed(default)
        return Input(
            "" if value is None else _typed(value),
            placeholder=printable(hint),
            password=bool(self._schema.get("writeOnly")),
            compact=True,
        )

    def read(self) -> Map:
        """`{key: value}`, or nothing where the default was left alone."""
        if not isinstance(self.control, Input):
            chosen = self.control.value
            return {} if chosen == self._schema.get("default") else {self.key: chosen}
        text = self.control.value
        if not self._schema.get("writeOnly"):
            text = text.strip()
        try:
            return {self.key: self._parsed(text)} if text else {}
        except Refusal as refusal:
            raise bad_request(refusal.message, self.path) from None

    def _parsed(self, text: str) -> object:
        if self._is_file:
            return read_text(typed_path(text))
        if set(self._kinds) - {"null"} == {"string"}:
            return text
        value = json_or_text(text)
        if set(self._kinds) - {"null"} == {"array"} and not isinstance(value, list):
            entries = [entry.strip() for entry in text.split(",")]
            of_text = self._schema.get("items", {}).get("type", "string") == "string"
            if of_text and "prefixItems" not in self._schema:
                return entries
            return list(map(json_or_text, entries))
        if "string" in self._kinds:
            return value if _JSON_TYPES.get(type(value), set()) & set(self._kinds) else text
        if isinstance(value, str) and self._kinds:
            wanted = "JSON" if "object" in self._kinds else "a number"
            raise bad_request(f"{self.key} must be {wanted}, not {quoted(text)}")
        return value


class Form(VerticalGroup):
    """The server judges the values, so a form refuses only what it cannot turn into one."""

    def __init__(self, schema: Map, values: Map | None = None, under: str = "") -> None:
        """`under` is where the values go in the request, such as "options"."""
        properties: Map = schema.get("properties", {})
        self.fields = [
            Field(key, each, (values or {}).get(key), under) for key, each in properties.items()
        ]
        super().__init__(*self.fields)

    def read(self) -> Map:
        return {key: value for field in self.fields for key, value in field.read().items()}


def _title_of(key: str) -> str:
    words = re.sub(r"_per_s$", " a second", key)
    return re.sub(r"_s$", " (seconds)", words).replace("_", " ").capitalize()


def _typed(value: object) -> str:
    """A value as a user would type it."""
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value)
