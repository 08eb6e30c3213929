"""What a capture game's state says, for whoever is looking, and the tiles that show it."""

from typing import NamedTuple

from highwater.terminal.games.pacman.tiles import Kind, Tile, Tiles
from highwater_protocol.values import Map

TEAMS = ("Blue", "Red")
TEAM_COLOURS = ("#6cbaff", "#ff8a85")
MOVER_COLOUR = "#ffe14d"
LETTERS = "axby"
"""The characters as in a Pelita layout, for where there is no colour."""
SIGNS: dict[Kind, str] = {"ghost": "M", "pacman": "C", "guess": "?"}

_FLOORS = ("#06122a", "#1e090f")
_WALLS = ("#1c3f8f", "#772033")
_FOOD = "#ffe3a8"
_ENDINGS_THAT_SHOW_ALL = ("food_eaten", "rounds_played")


class Figure(NamedTuple):
    number: int
    """From 0 to 3, in the order in which they move."""
    kind: Kind
    row: int
    col: int


def name_of(number: int) -> str:
    return f"{TEAMS[number % 2]} {number // 2 + 1}"


def figures_of(state: Map) -> list[Figure]:
    game, result = state["game"], state.get("result")
    secrets = [each for each in state.get("revealed") or [state.get("private")] if each]
    shows_all = bool(result and result["reason"] in _ENDINGS_THAT_SHOW_ALL)
    figures = []
    for number, character in enumerate(game["characters"]):
        exact = next(filter(None, (secret["positions"][number] for secret in secrets)), None)
        if shows_all or character["was_killed"]:
            exact = character["guess" if shows_all else "respawn"]
        row, col = exact or character["guess"]
        kind: Kind = "ghost" if _owner(game, col) == number % 2 else "pacman"
        figures.append(Figure(number, kind if exact else "guess", row, col))
    return figures


def tiles_of(state: Map, facings: dict[int, str], *, colour: bool) -> Tiles:
    game = state["game"]
    halves = [
        {"#": Tile("wall", "#", wall, wall), " ": Tile("floor", " ", floor, floor)}
        for wall, floor in zip(_WALLS, _FLOORS, strict=True)
    ]
    tiles = [
        [halves[_owner(game, col)][symbol] for col, symbol in enumerate(line)]
        for line in game["walls"]
    ]
    for team, food in enumerate(game["food"]):
        for row, col in food:
            tiles[row][col] = Tile("dot", ".", _FOOD, _FLOORS[team], glyph="• ")
    mover = game["mover"] if state["status"] == "playing" else None
    for number, kind, row, col in sorted(
        figures_of(state), key=lambda each: (each.kind != "guess", each.number == mover)
    ):
        letter, floor = LETTERS[number], _FLOORS[_owner(game, col)]
        which = str(number // 2 + 1) if colour else letter.upper() if number == mover else letter
        if tiles[row][col].kind == kind:
            which = "+"
        tiles[row][col] = Tile(
            kind,
            letter,
            TEAM_COLOURS[number % 2],
            floor,
            facings.get(number, "left" if number % 2 else "right"),
            glyph=SIGNS[kind] + which,
            highlight=MOVER_COLOUR if number == mover else None,
        )
    return tiles


def _owner(game: Map, col: int) -> int:
    return 0 if col < len(game["walls"][0]) // 2 else 1
