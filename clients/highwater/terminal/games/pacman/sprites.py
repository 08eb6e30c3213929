"""Tiles as small square pictures, for windows with room to spare."""

import functools

from highwater.terminal.games.pacman.tiles import Tile, is_timid

SIDES = (7, 5, 3)
"""Odd, so that a dot can lie in the middle."""

# `#` is the tile's colour, `.` the floor, `o` the white of an eye and `*` its pupil.
# Pac-Man faces right and ghosts look left.
_PICTURES = {
    "pacman": {
        3: "### #.. ###",
        5: ".#### ###.. ##... ###.. .####",
        7: "..###.. .#####. ####... ###.... ####... .#####. ..###..",
    },
    "shut": {
        3: "### ### ###",
        5: ".###. ##### ##### ##### .###.",
        7: "..###.. .#####. ####### ####### ####### .#####. ..###..",
    },
    "ghost": {
        3: "### o#o #.#",
        5: ".###. #o#o# ##### ##### #.#.#",
        7: "..###.. .#####. #*o#*o# ####### ####### ####### #.#.#.#",
    },
    "power": {
        3: ".#. ### .#.",
        5: "..... .###. .###. .###. .....",
        7: "....... ...#... ..###.. .#####. ..###.. ...#... .......",
    },
    "guess": {
        3: "#.# ... #.#",
        5: ".###. ...#. ..#.. ..... ..#..",
        7: "..###.. .#...#. .....#. ...##.. ...#... ....... ...#...",
    },
    "target": {
        3: "#.# .#. #.#",
        5: "..... .#.#. ..#.. .#.#. .....",
        7: "....... .#...#. ..#.#.. ...#... ..#.#.. .#...#. .......",
    },
}
_SMALL_DOT = "#8c8470"  # a dot is a ninth of the smallest sprite, and would outshine the players


@functools.lru_cache(maxsize=512)
def sprite(tile: Tile, side: int) -> list[list[str]]:
    """Rows of colours."""
    colours = {"#": tile.colour, ".": tile.floor, "o": "#ffffff", "*": "#10153a"}
    if tile.highlight:
        colours["."] = tile.highlight
    if is_timid(tile):
        colours["o"] = colours["*"]
    if tile.kind == "dot" and side == min(SIDES):
        colours["#"] = _SMALL_DOT
    return [[colours[pixel] for pixel in row] for row in _turned(_picture(tile, side), tile)]


def _picture(tile: Tile, side: int) -> list[str]:
    if tile.kind in _PICTURES:
        return _PICTURES[tile.kind if tile.open_mouth else "shut"][side].split()
    rows = ["." * side] * side
    if tile.kind == "dot":
        rows[side // 2] = "#".center(side, ".")
    return rows


def _turned(rows: list[str], tile: Tile) -> list[str]:
    if (tile.kind, tile.facing) in (("pacman", "left"), ("ghost", "right")):
        return [row[::-1] for row in rows]
    if tile.kind == "pacman" and tile.facing in ("up", "down"):
        downwards = ["".join(column) for column in zip(*rows, strict=True)]
        return downwards if tile.facing == "down" else downwards[::-1]
    return rows
