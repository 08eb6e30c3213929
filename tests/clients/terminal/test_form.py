import pytest
from textual.app import App

from highwater.terminal.widgets.form import Form
from highwater_protocol.errors import Refusal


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
