"""What stands on each cell of a Pac-Man board, whatever size it is then drawn at."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from highwater.terminal.theme import seat_colour
from highwater_protocol.values import Map

Kind: TypeAlias = Literal["wall", "floor", "dot", "power", "pacman", "ghost", "target", "guess"]


class Tile(NamedTuple):
    kind: Kind
    letter: str
    """As in the plain display."""
    colour: str
    floor: str
    facing: str = "right"
    open_mouth: bool = True
    glyph: str | None = None
    """Two characters to show in place of the usual ones."""
    highlight: str | None = None
    """A colour that makes it stand out."""
    is_marked: bool = False


Tiles: TypeAlias = list[list[Tile]]

FLOOR = "#05070f"
_WALL = "#2f55e0"
_TRAILS = ("#6b560e", "#87305f")
_GHOSTS = {"blinky": "#ff4d4d", "pinky": "#ff9ee0", "inky": "#4dd9ff", "clyde": "#ff9f40"}
_FRIGHTENED, _BLINKING, _HARMLESS, _IMMUNE = "#8f7bff", "#ffffff", "#7c8499", "#7dff8a"

_UNVISITED = -1
_CELLS = {
    _UNVISITED: Tile("dot", "+", "#e8d9bd", FLOOR),
    0: Tile("floor", "*", FLOOR, FLOOR),
    2: Tile("wall", "X", _WALL, _WALL),
    5: Tile("power", "o", "#ffffff", FLOOR),
}
_OWNED = [Tile("floor", "*", trail, trail) for trail in _TRAILS]
PLAYER_LETTERS = "PQ"


def tiles_of(game: Map, facings: dict[int, str], on_top: int = 0, targets: bool = False) -> Tiles:
    """`facings` is for players whose view has no `dir`. Seat `on_top` covers any other."""
    tiles = [[_CELLS[code] for code in row] for row in game["board"]]
    for row, owners in zip(tiles, game.get("owners") or (), strict=False):
        for col, owner in enumerate(owners):
            if owner >= 0:
                row[col] = _OWNED[owner]
    ghosts = [(n, ghost) for n, ghost in enumerate(game["ghosts"]) if ghost["mode"] != "eaten"]
    for index, ghost in ghosts if targets else ():
        if ghost.get("target"):
            _put(tiles, ghost["target"], Tile("target", "x", ghost_colour(ghost, index), FLOOR))
    for seat, player in sorted(enumerate(game["players"]), key=lambda pair: pair[0] == on_top):
        colour = _IMMUNE if player.get("power") else seat_colour(seat)
        facing = player.get("dir") or facings.get(seat, "right")
        chomp = game.get("tick", 0) % 3 != 2 or bool(game.get("waiting"))
        _put(tiles, player["pos"], Tile("pacman", PLAYER_LETTERS[seat], colour, "", facing, chomp))
    for index, ghost in sorted(ghosts, key=lambda pair: pair[1]["mode"] != "harmless"):
        row_at, col_at = ghost["pos"]
        if ghost["mode"] != "harmless" or tiles[row_at][col_at].kind != "pacman":
            colour = _mood_colour(ghost, game) or ghost_colour(ghost, index)
            _put(tiles, ghost["pos"], Tile("ghost", "G", colour, "", ghost.get("dir") or "left"))
    return tiles


def with_marks(tiles: Tiles, marked: Mapping[tuple[int, int], str]) -> Tiles:
    for (row, col), tint in marked.items():
        if 0 <= row < len(tiles) and 0 <= col < len(tiles[row]):
            tile = tiles[row][col]
            colour = tint if tile.kind in ("wall", "floor") else tile.colour
            tiles[row][col] = tile._replace(colour=colour, floor=tint, is_marked=True)
    return tiles


def ghost_colour(ghost: Map, index: int) -> str:
    colours = list(_GHOSTS.values())
    return _GHOSTS.get(ghost.get("name", ""), colours[index % len(colours)])


def is_timid(tile: Tile) -> bool:
    """Whether this is a ghost that cannot hurt."""
    return tile.kind == "ghost" and tile.colour in (_FRIGHTENED, _BLINKING, _HARMLESS)


def cells_left(game: Map) -> int:
    return sum(row.count(_UNVISITED) + row.count(5) for row in game["board"])


def _mood_colour(ghost: Map, game: Map) -> str | None:
    if ghost["mode"] == "frightened":
        return _BLINKING if game.get("blinking") and game["tick"] // 2 % 2 else _FRIGHTENED
    return _HARMLESS if ghost["mode"] == "harmless" else None


def _put(tiles: Tiles, pos: list[int], tile: Tile) -> None:
    row, col = pos
    if 0 <= row < len(tiles) and 0 <= col < len(tiles[row]):
        tiles[row][col] = tile._replace(floor=tiles[row][col].floor)
