"""A form made from a JSON Schema, so that any game's options can be set."""

import json

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Checkbox, Input, Label, Select

from highwater.terminal.disk import read_text, typed_path
from highwater_protocol.errors import bad_request
from highwater_protocol.values import Map, printable, quoted


class Field(HorizontalGroup):
    """One property: its name, its control and its description."""

    DEFAULT_CSS = """
    Field > .name { width: 16; text-overflow: ellipsis; text-wrap: nowrap; }
    Field > .control { width: 18; }
    Field > Input.control { background: $panel; }
    Field > .about { width: 1fr; padding-left: 1; color: $text-muted; }
    Field:focus-within > .name { color: $accent; text-style: bold; }
    """

    def __init__(self, key: str, schema: Map, value: object = None) -> None:
        super().__init__()
        self.key, self._schema = key, schema
        kinds = schema.get("type", [])
        self._kinds = [kinds] if isinstance(kinds, str) else kinds
        self._is_file = "contentMediaType" in schema
        self.control = self._control(value).add_class("control")

    def compose(self) -> ComposeResult:
        title = self._schema.get("title", self.key.replace("_", " ").capitalize())
        about = self._schema.get("description", "")
        if "minimum" in self._schema and "maximum" in self._schema:
            about += f" ({self._schema['minimum']} to {self._schema['maximum']})"
        yield Label(Text(printable(title)), classes="name")
        yield self.control
        yield Label(Text(printable(about)), classes="about")

    def _control(self, value: object) -> Input | Checkbox | Select[object]:
        default = self._schema.get("default")
        shown = default if value is None else value
        if "enum" in self._schema:
            choices = [(Text(printable(_typed(each))), each) for each in self._schema["enum"]]
            first = shown if shown in self._schema["enum"] else self._schema["enum"][0]
            return Select(choices, value=first, allow_blank=False, compact=True)
        if self._kinds == ["boolean"]:
            return Checkbox(value=bool(shown), compact=True)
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
        return {self.key: self._parsed(text)} if text else {}

    def _parsed(self, text: str) -> object:
        if self._is_file:
            return read_text(typed_path(text))
        if set(self._kinds) - {"null"} == {"string"}:
            return text
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = text
        if "array" in self._kinds and not isinstance(value, list):
            return [entry.strip() for entry in text.split(",")]
        if "string" in self._kinds:
            return value if type(value) is int else text
        if isinstance(value, str):
            wanted = "JSON" if "object" in self._kinds else "a number"
            raise bad_request(f"{self.key} must be {wanted}, not {quoted(text)}")
        return value


class Form(VerticalGroup):
    """The server judges the values, so a form refuses only what it cannot turn into one."""

    def __init__(self, schema: Map, values: Map | None = None) -> None:
        properties: Map = schema.get("properties", {})
        self.fields = [
            Field(key, each, (values or {}).get(key)) for key, each in properties.items()
        ]
        super().__init__(*self.fields)

    def read(self) -> Map:
        return {key: value for field in self.fields for key, value in field.read().items()}


def _typed(value: object) -> str:
    """A value as a user would type it."""
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value)
