"""The notes and marks that a bot makes during one move, kept within their limits."""

import itertools
import operator
import reprlib
from collections.abc import Iterable
from typing import Any

from highwater_protocol import thoughts
from highwater_protocol.values import Map


class Notes:
    def __init__(self) -> None:
        self._text = ""
        self._marks: list[Map] = []
        self._cells_left = thoughts.MAX_CELLS

    def note(self, text: object) -> None:
        if len(self._text) <= thoughts.MAX_TEXT:
            self._text += f"\n{text}" if self._text else str(text)

    def mark(self, cells: Iterable[Any], label: object = None) -> None:
        """`cells` is one `(row, col)`, or any number of them."""
        if len(self._marks) == thoughts.MAX_MARKS or not self._cells_left:
            return
        try:
            given = list(itertools.islice(cells, self._cells_left + 1))
            is_one = bool(given) and not isinstance(given[0], Iterable)
            kept = [_cell(*cell) for cell in ([given] if is_one else given[: self._cells_left])]
        except TypeError:
            shown = reprlib.repr(cells)
            raise TypeError(f"a mark takes a (row, col) or several, not {shown}") from None
        self._cells_left -= len(kept)
        named = {} if label is None else {"label": thoughts.clipped(str(label), thoughts.MAX_LABEL)}
        self._marks.append({"cells": kept, **named})

    def written(self) -> Map:
        """The fields of a `Thought` that are not empty."""
        fields = {"note": thoughts.clipped(self._text), "marks": self._marks}
        return {name: value for name, value in fields.items() if value}


def read_notes(said: Map) -> Map:
    """The `note` and `marks` of an answer from another process. Bad marks cost it no game."""
    notes, marks = Notes(), said.get("marks") or []
    if said.get("note") is not None:
        notes.note(said["note"])
    try:
        if all(isinstance(mark, dict) for mark in marks):
            for mark in marks:
                notes.mark(mark.get("cells"), mark.get("label"))
        else:
            notes.mark(marks)
    except TypeError:
        notes.note('marks must look like [{"cells": [[2, 3]], "label": "goal"}]')
    return notes.written()


def _cell(row: int, col: int) -> list[int]:
    most = thoughts.MAX_COORDINATE
    return [max(-most, min(operator.index(number), most)) for number in (row, col)]
