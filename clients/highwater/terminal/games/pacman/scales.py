"""Drawing tiles as terminal lines, at the largest scale that fits."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from highwater.terminal.games.pacman.sprites import SIDES, sprite
from highwater.terminal.games.pacman.tiles import FLOOR, PLAYER_LETTERS, Tile, Tiles, is_timid

_Char: TypeAlias = tuple[str, str | None, str | None]
"""Text, its colour and its background."""

_BLANK = Tile("floor", " ", FLOOR, FLOOR)
_UNVISITED = "#3b3741"
_SIGNS = {"pacman": "C", "ghost": "M", "power": "o", "target": "x", "guess": "?"}
"""The first hides the others."""
_MOUTHS = {"right": " <", "left": "> ", "up": "\\/", "down": "/\\"}
_MARKS = {"wall": "██", "dot": "· ", "power": "● ", "target": "><"}
_NAMES = {"pacman": "player", "ghost": "ghost", "power": "power"}


class Scale(NamedTuple):
    """A cell takes `width` columns and `height` lines."""

    width: int
    height: float
    draw: Callable[[Tiles], list[Strip]]

    def cells_in(self, width: int, height: int) -> tuple[int, int]:
        return int(height / self.height), width // self.width


def best_scale(
    rows: int, cols: int, width: int, height: int, *, colour: bool, glyphs_at_least: bool = False
) -> Scale:
    """The largest scale that shows the whole board, or else one to scroll at."""
    scales = _COLOUR_SCALES if colour else _MONO_SCALES
    for scale in scales:
        fit_rows, fit_cols = scale.cells_in(width, height)
        if rows <= fit_rows and cols <= fit_cols and (scale.height >= 1 or not glyphs_at_least):
            return scale
    return _GLYPHS if colour else _MONO_GLYPHS


def _sprites(side: int, tiles: Tiles) -> list[Strip]:
    pixels = []
    for row in tiles:
        pictures = [sprite(tile, side) for tile in row]
        pixels += [[pixel for picture in pictures for pixel in picture[y]] for y in range(side)]
    return _half_blocks(pixels)


def _swatches(tiles: Tiles) -> list[Strip]:
    """A column to a cell leaves room only for the figures' signs."""
    return [_strip(_swatch_pair(*pair) for pair in line) for line in _paired(tiles)]


def _swatch_pair(top: Tile, under: Tile) -> _Char:
    if figure := _figure_in(top, under):
        return _sign(figure), FLOOR, figure.colour
    upper, lower = (
        _UNVISITED if t.kind == "dot" and not t.is_marked else _ground(t) for t in (top, under)
    )
    return "▀", upper, lower


def _two_rows(tiles: Tiles) -> list[Strip]:
    return [_strip(char for pair in line for char in _pair(*pair)) for line in _paired(tiles)]


@functools.lru_cache(maxsize=1024)
def _pair(top: Tile, under: Tile) -> tuple[_Char, _Char]:
    """A character has two colours, so one shows each row's colour and the other what lies there."""
    upper, lower = (tile.colour if tile.kind in _SIGNS else _ground(tile) for tile in (top, under))
    blocks: _Char = "▀", upper, lower
    if figure := _figure_in(top, under):
        is_player = figure.kind == "pacman"
        return blocks, (
            _sign(figure),
            *((FLOOR, figure.colour) if is_player else (figure.colour, FLOOR)),
        )
    dots = [tile.kind == "dot" and not tile.is_marked for tile in (top, under)]
    if not any(dots) or top.is_marked or under.is_marked:
        return blocks, blocks
    return blocks, (
        chr(0x2800 + 0x01 * dots[0] + 0x04 * dots[1]),
        (top if dots[0] else under).colour,
        FLOOR,
    )


def _paired(tiles: Tiles) -> Iterator[Iterable[tuple[Tile, Tile]]]:
    for upper, lower in itertools.zip_longest(tiles[::2], tiles[1::2], fillvalue=()):
        yield itertools.zip_longest(upper, lower, fillvalue=_BLANK)


def _figure_in(*tiles: Tile) -> Tile | None:
    return next((tile for kind in _SIGNS for tile in tiles if tile.kind == kind), None)


def _sign(tile: Tile) -> str:
    return "~" if is_timid(tile) else _SIGNS[tile.kind]


def _ground(tile: Tile) -> str:
    return tile.floor if tile.kind == "dot" else tile.colour


def legend(tiles: Tiles, you: int | None) -> Strip:
    """What the signs on this board mean, at the scales that have no room for faces."""
    found: dict[tuple[int, str], dict[_Char, None]] = {}
    for tile in dict.fromkeys(itertools.chain.from_iterable(tiles)):
        if tile.kind in _NAMES:
            name = _NAMES[tile.kind]
            if name == "player" and you is not None:
                name = "you" if tile.letter == PLAYER_LETTERS[you] else "rival"
            place = list(_NAMES).index(tile.kind) - (name == "you")
            found.setdefault((place, name), {})[_sign(tile), tile.colour, None] = None
    chars: list[_Char] = []
    for (_, name), signs in sorted(found.items()):
        chars += [*sorted(signs), (f" {name}  ", None, None)]
    return _strip([*chars, ("z zooms  ", None, None)])


def _half_blocks(pixels: list[list[str]]) -> list[Strip]:
    lines = []
    for upper, lower in itertools.zip_longest(pixels[::2], pixels[1::2], fillvalue=()):
        pairs = itertools.zip_longest(upper, lower)
        lines.append(_strip((" " if top == under else "▀", top, under) for top, under in pairs))
    return lines


def _glyphs(tiles: Tiles) -> list[Strip]:
    return [_strip(map(_glyph, row)) for row in tiles]


def _wide_glyphs(width: int, tiles: Tiles) -> list[Strip]:
    """For a window that has columns to spare, but not the lines for pictures."""

    def widened(tile: Tile) -> _Char:
        text, *colours = _glyph(tile)
        return (
            text.strip().center(width, text[0] if tile.kind == "wall" else " "),
            colours[0],
            colours[1],
        )

    return [_strip(map(widened, row)) for row in tiles]


def _glyph(tile: Tile) -> _Char:
    if tile.glyph and tile.highlight:
        return tile.glyph, FLOOR, tile.highlight
    if tile.glyph:
        is_solid = tile.kind in ("pacman", "ghost")
        return (
            (tile.glyph, FLOOR, tile.colour) if is_solid else (tile.glyph, tile.colour, tile.floor)
        )
    if tile.kind == "pacman":
        return _MOUTHS[tile.facing] if tile.open_mouth else "--", FLOOR, tile.colour
    if tile.kind == "ghost":
        return "~~" if is_timid(tile) else "••", FLOOR, tile.colour
    return _MARKS.get(tile.kind, "  "), tile.colour, tile.floor


def _mono_glyphs(tiles: Tiles) -> list[Strip]:
    return [_strip((_mono_glyph(tile), None, None) for tile in row) for row in tiles]


def _mono_glyph(tile: Tile) -> str:
    if tile.is_marked and tile.kind in ("floor", "dot"):
        return "[]"
    if tile.glyph:
        return tile.glyph
    if tile.kind in ("pacman", "ghost"):
        return f"{_mono_letter(tile)} "
    return _MARKS.get(tile.kind, "  ")


def _mono_letter(tile: Tile) -> str:
    return "Y" if is_timid(tile) else tile.letter.upper()


def _braille(tiles: Tiles) -> list[Strip]:
    """Two rows a line, without colour. A capital is in the upper row, a small letter below."""
    return [_strip((_braille_pair(*pair), None, None) for pair in line) for line in _paired(tiles)]


@functools.lru_cache(maxsize=512)
def _braille_pair(top: Tile, under: Tile) -> str:
    walls = (0x1B if top.kind == "wall" else 0) | (0xE4 if under.kind == "wall" else 0)
    dots = (0x01 if top.kind == "dot" else 0) | (0x04 if under.kind == "dot" else 0)
    letters = "".join(
        case(_mono_letter(tile))
        for tile, case in ((top, str.upper), (under, str.lower))
        if tile.kind not in ("wall", "floor", "dot")
    )
    left, right = (chr(0x2800 + bits) if bits else " " for bits in (walls, walls | dots))
    return (letters + right)[:2] if letters else left + right


def _strip(chars: Iterable[_Char]) -> Strip:
    runs = itertools.groupby(chars, key=lambda char: char[1:])
    return Strip([Segment("".join(char[0] for char in run), _style(*key)) for key, run in runs])


@functools.lru_cache(maxsize=1024)
def _style(colour: str | None, background: str | None) -> Style:
    return Style(color=colour, bgcolor=background)


_GLYPHS = Scale(2, 1, _glyphs)
_MONO_GLYPHS = Scale(2, 1, _mono_glyphs)
_MONO_SCALES: Sequence[Scale] = (_MONO_GLYPHS, Scale(2, 0.5, _braille))
_COLOUR_SCALES: Sequence[Scale] = (
    *(Scale(side, side / 2, functools.partial(_sprites, side)) for side in SIDES),
    *(Scale(width, 1, functools.partial(_wide_glyphs, width)) for width in (4, 3)),
    _GLYPHS,
    Scale(2, 0.5, _two_rows),
    Scale(1, 0.5, _swatches),
)
