"""The client's own codec, ops and readers, run in the browser against Python's."""

import json
import random

import msgpack

from highwater.tools.milhouse.list_files import read_list
from highwater_protocol.codec import decode_text
from highwater_protocol.ops import diff
from tests.clients.milhouse.test_list_files import FILES

EDGES = [
    sign * 2**bits + by for bits in (5, 7, 8, 15, 16, 31, 32) for sign in (1, -1) for by in (-1, 0)
]
VALUES = [
    *EDGES,
    *(0, 2**53 - 1, -(2**53) + 1, 0.5, -1.5e300, None, True, False),
    *("", "\ufeffé世🙂", {"__proto__": {"a": 1}}),
    *("x" * length for length in (31, 32, 255, 256, 65535, 65536)),
    *([1] * length for length in (0, 15, 16, 65536)),
    *({f"k{n}": n for n in range(length)} for length in (0, 15, 16, 65536)),
]


def any_value(rng, depth=3):
    kind = rng.randrange(4 if depth else 2)
    if kind < 2:
        return rng.choice([*EDGES, None, True, 0.25, "é", "up"])
    items = [any_value(rng, depth - 1) for _ in range(rng.randrange(5))]
    return items if kind == 2 else {rng.choice("abcde"): item for item in items}


async def run(page, module, body, argument):
    """Call JavaScript with a module as `m`. JSON text carries values both ways, unchanged."""
    script = f"""async (text) => {{
        const [m, input] = [await import("./static/{module}"), JSON.parse(text)];
        const refuses = (task) => {{ try {{ task(); return false; }} catch {{ return true; }} }};
        return JSON.stringify(await ({body}));
    }}"""
    return json.loads(await page.evaluate(script, json.dumps(argument)))


async def test_codec_and_ops_agree_with_pythons(open_page, live_server):
    page = await open_page(f"{live_server.url}/replay")
    rng = random.Random(1)
    values = VALUES + [any_value(rng) for _ in range(300)]

    packed = [msgpack.packb(value).hex() for value in values]
    decode = "m.decode(Uint8Array.from(hex.match(/../g), (b) => parseInt(b, 16)).buffer)"
    assert await run(page, "net/msgpack.js", f"input.map((hex) => {decode})", packed) == values
    encoded = await run(page, "net/msgpack.js", "input.map((v) => [...m.encode(v)])", values)
    assert [msgpack.unpackb(bytes(each)) for each in encoded] == values

    broken = ["a5ab", "dc0005", "0101", "c40100", "d40100", "c1"]
    refusals = f"input.map((hex) => refuses(() => {decode}))"
    assert await run(page, "net/msgpack.js", refusals, broken) == [True] * len(broken)

    pairs = [({"game": any_value(rng)}, {"game": any_value(rng)}) for _ in range(300)]
    apply = "input.map(([state, ops]) => (m.applyOps(state, ops), state))"
    applied = await run(page, "net/ops.js", apply, [(old, diff(old, new)) for old, new in pairs])
    assert applied == [new for _, new in pairs]

    misfits = [
        [["__proto__", "x"], 1],
        [["__proto__"], {}],
        [["constructor", "prototype", "x"], 1],
        [["list", 2], 1],
        [["list", "length"], 0],
        [["list", 0]],
        [["absent", "x"], 1],
    ]
    refusals = "input.map((op) => refuses(() => m.applyOps({list: [0]}, [op])))"
    assert await run(page, "net/ops.js", refusals, misfits) == [True] * len(misfits)


async def test_files_read_as_they_do_in_python(open_page, live_server):
    page = await open_page(f"{live_server.url}/replay")
    text = "# Zoë\u2019s board\r\n3 -1 2\r-1 -1 5\n"
    unicode = ["utf-8", "utf-16-le", "utf-16-be"]
    files = [b"", b"P", *(text.encode(encoding) for encoding in [*unicode, "cp1252"])]
    files += [f"\ufeff{text}".encode(each) for each in [*unicode, "utf-32-le", "utf-32-be"]]
    read = "Promise.all(input.map((b) => m.readText(new File([Uint8Array.from(b)], 'f'))))"
    found = await run(page, "kit/text-file.js", read, [list(file) for file in files])
    assert found == ["", "P", *["# Zoë\u2019s board\n3 -1 2\n-1 -1 5\n"] * 9]
    marked = [list(text.encode(each)) for each in ("utf-8", "utf-8-sig", "utf-16")]
    replays = await run(page, "kit/text-file.js", read.replace("readText", "readReplay"), marked)
    assert replays == found[-3:]


async def test_a_figure_glides_out_of_one_edge_and_in_at_the_other(open_page, live_server):
    page = await open_page(f"{live_server.url}/replay")
    walk = """(() => {
        const walker = new m.Walker([5, 9], 1.5);
        walker.goTo([2, 0], true, 0);
        walker.goTo([2, 8], false, 0);
        return input.map((now) => (walker.advance(now, 8), walker.x));
    })()"""
    assert await run(page, "games/pacman/walker.js", walk, [31.25, 62.5, 125]) == [-0.25, -0.5, 8]


async def test_list_files_read_as_on_the_command_line(page, live_server):
    await page.goto(f"{live_server.url}/replay")
    texts = [*map(decode_text, FILES.values()), "'Tis nothin'\n#1 fan\nWell,\na\\", "Well,"]
    expected = [read_list(text, "taunts.dat", 40) for text in texts]
    assert await run(page, "kit/list-file.js", "input.map(m.readList)", texts) == expected
    assert await run(page, "kit/list-file.js", "refuses(() => m.readList(input))", "{\\rtf1 Al}")
