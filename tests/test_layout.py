"""What docs/architecture.md says of the source, where import-linter cannot check it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for top in ("protocol", "server", "clients")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".py", ".js", ".ts", ".css", ".tcss", ".html", ".svg")
}


def test_outside_its_own_folders_a_game_is_named_only_to_register_it_or_as_a_default():
    naming = {
        name
        for name, text in SOURCES.items()
        if not re.search("/(pacman|milhouse|pet)/", name)
        and re.search(r"pac-?man|milhouse|\bpets?\b|\bduel", text, re.IGNORECASE)
    }
    assert naming <= {
        "clients/highwater/browser/games/index.js",
        "clients/highwater/cli/__init__.py",
        "clients/highwater/cli/loadtest.py",
        "clients/highwater/envs/__init__.py",
        "clients/highwater/envs/duel.py",
        "clients/highwater/terminal/games/__init__.py",
        "protocol/highwater_protocol/game_names.py",
        "server/highwater_games/registry.py",
    }


def test_a_room_on_another_node_is_forwarded_from_two_places():
    catching = [
        name
        for name, text in SOURCES.items()
        for _ in re.finditer(r"(except|suppress)\b.*\bHeldElsewhere", text)
    ]
    assert sorted(catching) == [
        "server/highwater_server/http/routing.py",
        "server/highwater_server/sockets/conversation.py",
    ]
