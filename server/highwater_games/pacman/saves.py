"""Saves: the code matrix, under `#` lines that hold the rest of a position.

Each such line is a kind and then `key=value` words. They hold no comma, quote or capital that
matters, so a save survives a spreadsheet or a word processor.
"""

import re
from collections.abc import Iterator
from typing import Any

import attrs

from highwater_games.pacman.cells import OBSTACLE, POWER_TILE, UNVISITED, VISITED
from highwater_games.pacman.forms import codes_in
from highwater_games.pacman.grid_text import Line
from highwater_games.pacman.layout import Layout
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.shapes import read, spec
from highwater_protocol.values import Map, quoted

FORMAT, VERSION = "highwater-save", 1

_KINDS = (FORMAT, "game", "options", "state", "player", "ghost", "owners")
_WORDS = {"true": True, "false": False, "none": None}
_OWNERS = {-1: "_", 0: "p", 1: "q"}
_MAX_SCORE = 10**12


@attrs.frozen(kw_only=True)
class SavedPlayer:
    pos: list[int]
    score: int = spec("Points", between=(0, _MAX_SCORE))


@attrs.frozen
class Save:
    game: str
    ended: str | None
    """Why the saved game cannot be continued, if it cannot."""
    options: Map
    position: Map
    """As a game dumps it, without the board. Nothing in it has been checked."""
    under_ghosts: list[Any]

    def uncover(self, layout: Layout) -> None:
        """Restore the cells under the ghosts, which the matrix does not show."""
        for ghost, under in zip(self.position["ghosts"], self.under_ghosts, strict=True):
            if type(under) is not int or under not in (UNVISITED, VISITED, POWER_TILE):
                raise _damaged(f"a ghost's under must be -1, 0 or 5, not {quoted(under)}")
            if (cell := _open_cell(layout, ghost.get("pos"))) in layout.ghosts and cell is not None:
                layout.cells[cell] = under

    def check(self, shape: type) -> None:
        try:
            read(shape, self.position)
        except Refusal as refusal:
            raise _damaged(refusal.message) from None

    def fits(self, layout: Layout) -> bool:
        """Whether the `#` lines still describe the matrix, which someone may have edited."""
        players, ghosts = self.position["players"], self.position["ghosts"]
        places = [each for who in players + ghosts for each in who.values() if type(each) is list]
        at = {_open_cell(layout, player["pos"]) for player in players}
        widths = [len(row) for row in self.position.get("owners", ())]
        return (
            all(_open_cell(layout, place) is not None for place in places)
            and at == set(layout.players)
            and {_open_cell(layout, ghost["pos"]) for ghost in ghosts} - at == set(layout.ghosts)
            and ("owners" not in self.position or widths == [layout.cols] * layout.rows)
        )


def write_save(save: Save, layout: Layout) -> str:
    lines = [
        " ".join(["#", kind, *(f"{key}={_written(value)}" for key, value in fields.items())])
        for kind, fields in _records(save)
    ]
    lines += (" ".join(f"{code:2}" for code in row) for row in layout.matrix())
    return "\n".join(lines) + "\n"


def split_save(lines: list[Line]) -> tuple[Save | None, list[Line]]:
    """The save that a file's `#` lines hold, if they do, and the other lines."""
    records: dict[str, list[Map]] = {kind: [] for kind in _KINDS}
    others = []
    for line in lines:
        match codes_in(line.text.lower().replace("#", "# ", 1)) if "=" in line.text else []:
            case ["#", kind, *words] if kind in records and words and "=" in words[0]:
                pairs = (word.partition("=") for word in words)
                records[kind].append({key: _value(text) for key, _, text in pairs})
            case _:
                others.append(line)
    return (_save_of(records) if records[FORMAT] else None), others


def _records(save: Save) -> Iterator[tuple[str, Map]]:
    yield FORMAT, {"version": VERSION}
    yield "game", {"name": save.game} | ({"ended": save.ended} if save.ended else {})
    yield "options", save.options
    yield "state", {key: each for key, each in save.position.items() if type(each) is not list}
    for player in save.position["players"]:
        yield "player", player
    for ghost, under in zip(save.position["ghosts"], save.under_ghosts, strict=True):
        yield "ghost", ghost | {"under": under}
    for row in save.position.get("owners", ()):
        yield "owners", {"row": "".join(_OWNERS[seat] for seat in row)}


def _save_of(records: dict[str, list[Map]]) -> Save:
    if (version := records[FORMAT][0].get("version")) != VERSION:
        raise bad_request(
            f"board: this save has version {quoted(version)}, but this release of Highwater "
            f"reads version {VERSION}"
        )
    for kind in ("game", "options", "state"):
        if len(records[kind]) != 1:
            raise _damaged(f"it needs one `# {kind}` line, and has {len(records[kind])}")
    under = [ghost.pop("under", None) for ghost in records["ghost"]]
    position = records["state"][0] | {"players": records["player"], "ghosts": records["ghost"]}
    if records["owners"]:
        seats = {letter: seat for seat, letter in _OWNERS.items()}
        position["owners"] = [
            [seats.get(letter, letter) for letter in str(each.get("row"))]
            for each in records["owners"]
        ]
    game = records["game"][0]
    return Save(str(game.get("name")), game.get("ended"), records["options"][0], position, under)


def _written(value: Any) -> str:
    return f"{value[0]}:{value[1]}" if type(value) is list else str(value).lower()


def _value(text: str) -> Any:
    if re.fullmatch(r"-?[0-9]{1,15}", text):
        return int(text)
    if re.fullmatch(r"[0-9]{1,3}:[0-9]{1,3}", text):
        return [int(part) for part in text.split(":")]
    return _WORDS.get(text, text)


def _open_cell(layout: Layout, pos: object) -> int | None:
    if not (isinstance(pos, list) and pos[0] < layout.rows and pos[1] < layout.cols):
        return None
    cell: int = pos[0] * layout.cols + pos[1]
    return None if layout.cells[cell] == OBSTACLE else cell


def _damaged(reason: str) -> Refusal:
    return bad_request(
        f"board: this save is damaged: {reason}. Delete its # lines to play on the matrix alone"
    )
