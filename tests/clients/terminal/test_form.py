import pytest
from textual.app import App
from textual.widgets import Input

from highwater.terminal.widgets.dialogs import FormDialog
from highwater.terminal.widgets.form import Form
from highwater_games import running
from highwater_games.registry import find_game
from highwater_protocol.errors import Refusal
from highwater_protocol.schema import json_schema
from tests.support.terminal import terminal


async def read(schema, typed):
    async with App().run_test() as pilot:
        form = Form({"properties": {"it": schema}})
        await pilot.app.mount(form)
        form.fields[0].control.value = typed
        return form.read()


@pytest.mark.parametrize(
    ("schema", "typed", "expected"),
    [
        ({"type": "integer", "default": 3}, "  ", {}),
        ({"type": ["number", "null"]}, " 0.5 ", {"it": 0.5}),
        ({"type": "string"}, "12", {"it": "12"}),
        ({"type": ["integer", "string"]}, "12", {"it": 12}),
        ({"type": ["integer", "string"]}, "true", {"it": "true"}),
        ({"type": "array"}, "a, b", {"it": ["a", "b"]}),
        ({"type": "array"}, '["a, b"]', {"it": ["a, b"]}),
        ({"type": "array", "items": {"type": "integer"}}, "1, 2", {"it": [1, 2]}),
        ({"type": "array", "prefixItems": [{}, {}]}, "1, a", {"it": [1, "a"]}),
        ({"type": ["number", "string"]}, "0.5", {"it": 0.5}),
        ({}, "a", {"it": "a"}),
        ({"type": "boolean", "default": True}, True, {}),
        ({"enum": ["a", "b"], "default": "a"}, "b", {"it": "b"}),
    ],
)
async def test_what_is_typed_becomes_what_the_schema_asks_for(schema, typed, expected):
    assert await read(schema, typed) == expected


async def test_a_file_is_named_by_its_path(tmp_path):
    schema = {"type": ["string", "null"], "contentMediaType": "text/plain"}
    path = tmp_path / "my board.txt"
    with pytest.raises(Refusal, match="cannot read"):
        await read(schema, str(path))
    path.write_text("P +\r\n", encoding="utf-16", newline="")
    assert await read(schema, f"'{path}' ") == {"it": "P +\n"}


async def test_each_refusal_stands_under_its_field_in_that_fields_words():
    async def submit(player, options):
        running.start(find_game("milhouse"), options, 0)

    schema = json_schema(find_game("milhouse").options_type)
    forms = [Form({"properties": {"name": {}}}), Form(schema, under="options")]
    fields = {field.path: field for form in forms for field in form.fields}

    async def ask(app):
        await app.push_screen_wait(FormDialog("Town", "Start", forms, submit))

    async with terminal(ask) as screen:
        await screen.sees("Town")
        for typed, at_fault, words in [
            ({"bully_names": "a, " + "b" * 99}, ["bully_names"], "Entry 2 of Bully names must"),
            ({"name": "b" * 99}, ["name"], "Name must have 1 to"),
            ({"money_min": "9", "money_max": "2"}, ["money_min"], "Money min (9) must not be"),
            ({"size": "1.5", "trees": "0.5"}, ["size", "trees"], "Size must be"),
        ]:
            for path, field in fields.items():
                if isinstance(field.control, Input):
                    field.control.value = typed.get(path.partition(".")[2], "")
            await screen.press("enter")
            await screen.sees(words)
            shown = [path for path, field in fields.items() if field.fault.display]
            assert shown == [f"options.{name}" for name in at_fault]
