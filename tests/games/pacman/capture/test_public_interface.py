"""The capture game needs nothing that an outside game could not import."""

import ast
from pathlib import Path

import highwater_games
from highwater_games.pacman import capture


def test_it_imports_only_public_names_and_pac_mans_own_modules():
    private = {
        f"{node.module}.{alias.name}"
        for file in Path(capture.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("highwater")
        for alias in node.names
        if not node.module.startswith("highwater_games.pacman")
    } - {f"highwater_games.{name}" for name in highwater_games.__all__}
    assert private == set()
