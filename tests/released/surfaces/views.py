"""The interfaces for games' views, in both clients."""

import re
from importlib.resources import files

from highwater.terminal import games, kit
from highwater_server.http import package_files
from tests.released.facts import Fact
from tests.released.surfaces.python import facts_of

_ROOM_MEMBERS = {
    *("game", "options", "timing", "state", "seat", "seats", "viewer", "waiting"),
    *("legal_for", "name_of", "act", "steer", "busy", "queued"),
}
"""The rest of `Room` serves the client's own screens."""


def views(*_):
    yield Fact("entry point groups", "includes", [games.GROUP, package_files.ENTRY_POINT_GROUP])
    for name in kit.__all__:
        members = _ROOM_MEMBERS if name == "Room" else None
        yield from facts_of(f"{kit.__name__}.{name}", getattr(kit, name), members)
    yield from _browser_facts(files("highwater") / "browser")


def _browser_facts(folder):
    exported = re.findall(r"export \{(.*?)\}", (folder / "kit.js").read_text(), re.DOTALL)
    yield Fact("kit.js exports", "includes", sorted(re.findall(r"\w+", " ".join(exported))))
    yield from declared_facts("kit.d.ts", (folder / "kit.d.ts").read_text())
    tokens = re.findall(r"--([\w-]+):", (folder / "styles/tokens.css").read_text())
    yield Fact("design tokens", "includes", sorted(tokens))


def declared_facts(file, text):
    declared = re.sub(r"/\*\*.*?\*/|//.*", "", text)
    for name, body in re.findall(
        r"^export (?:interface|class) (\w+).*\n((?:\t.*\n)*)", declared, re.M
    ):
        members = [line.strip() for line in body.splitlines() if line.strip()]
        yield Fact(f"{file} {name}", "includes", members)
    for line, name in re.findall(r"^export ((?:function|const|type) (\w+).*)", declared, re.M):
        yield Fact(f"{file} {name}", "is", line)
