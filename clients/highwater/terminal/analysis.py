"""What a replay says of its bots: their thoughts, their marks and the moments that mattered."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from highwater_protocol.thoughts import Mark, Thought
from highwater_protocol.values import printable

_TINTS = ("#16804a", "#b8352d", "#2c6bd0", "#8443b5", "#b36800", "#008794")
_SWINGS = 3
_SWING_LENGTH = 0.05
"""The share of a game that one swing takes. Where every move scores alike, only a run tells."""


class Swing(NamedTuple):
    position: int
    """Where it begins."""
    seat: int
    change: int


def biggest_swings(scores: Sequence[Sequence[int]]) -> list[Swing]:
    """The stretches that changed most the gap between the first and the last, or a lone score."""
    if not (scores and (seats := len(scores[0]))):
        return []
    length, swings = seats * math.ceil(len(scores) * _SWING_LENGTH / seats), []
    for position, (before, following) in enumerate(itertools.pairwise(scores)):
        after = scores[min(position + length, len(scores) - 1)]
        if not len(before) == len(following) == len(after) == seats:
            continue
        changes = [new - old for old, new in zip(before, after, strict=True)]
        seat = changes.index(most := max(changes, key=abs))
        size = max(changes) - min(changes) if seats > 1 else abs(most)
        if size and following[seat] != before[seat]:
            swings.append(Swing(position, seat, size if most > 0 else -size))
    chosen: list[Swing] = []
    for swing in sorted(swings, key=lambda swing: -abs(swing.change)):
        is_apart = all(abs(swing.position - other.position) >= length for other in chosen)
        if is_apart and len(chosen) < _SWINGS:
            chosen.append(swing)
    return sorted(chosen)


def tint_of(mark: Mark, number: int) -> str:
    """A label that is a colour, as Pelita's bots give, is drawn in it."""
    is_colour = mark.label and re.fullmatch("#[0-9a-fA-F]{6}", mark.label)
    return mark.label if mark.label and is_colour else _TINTS[number % len(_TINTS)]


def marked_cells(thoughts: Sequence[Thought]) -> dict[tuple[int, int], str]:
    """The marks of the first thought that has any."""
    marks = next((thought.marks for thought in thoughts if thought.marks), [])
    return {
        (cell[0], cell[1]): tint_of(mark, number)
        for number, mark in enumerate(marks)
        for cell in mark.cells
        if len(cell) == 2
    }


def thought_lines(thought: Thought, name: str, colour: str, when: str) -> list[Text]:
    time = f", {thought.ms:,.1f} ms" if thought.ms else ""
    lines = [Text.assemble((name, f"bold {colour}"), (f" {when}{time}", "dim"))]
    for text, style in ((thought.fault, "red"), (thought.note, "")):
        lines += [Text(line, style) for line in _lines(text)]
    for number, mark in enumerate(thought.marks):
        if mark.label and mark.label != (tint := tint_of(mark, number)):
            lines.append(Text.assemble(("■ ", tint), printable(mark.label)))
    return lines + [Text.assemble(("> ", "dim"), line) for line in _lines(thought.printed)]


def plain_lines(thought: Thought, name: str) -> list[str]:
    """Nothing for a move of which only the time is known."""
    said = [f"{name} failed: {line}" for line in _lines(thought.fault)]
    said += [f"{name} notes: {line}" for line in _lines(thought.note)]
    for mark in thought.marks:
        cells = " ".join(",".join(map(str, cell)) for cell in mark.cells)
        said.append(printable(f"{name} marks {mark.label or 'cells'}: {cells}"))
    said += [f"{name} prints: {line}" for line in _lines(thought.printed)]
    return [*said, f"{name} took {thought.ms:,.1f} ms."] if said and thought.ms else said


def _lines(text: str) -> list[str]:
    return [printable(line) for line in text.expandtabs().splitlines()]
