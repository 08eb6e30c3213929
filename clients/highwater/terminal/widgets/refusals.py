"""Putting a refusal beside the field that it is about, in that field's words."""

import re
from collections.abc import Sequence

from highwater.terminal.widgets.form import Field
from highwater_protocol.errors import Refusal

_NEXT_FAULT = re.compile(r"; (?=\w+[._]\w)")
_TERM = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<path>\w+(?:\.\w+)*)(?:\[(?P<index>\d+)\])?')
"""A quotation, which is the user's own text, or a word that may be a field's path."""


def place_refusal(fields: Sequence[Field], refusal: Refusal) -> str:
    """Shows each of its faults, and returns what belongs to none of the fields."""
    unplaced, at_fault = [], []
    for number, fault in enumerate(_NEXT_FAULT.split(refusal.message)):
        path = fault.partition(" ")[0] if number else refusal.details.get("field", "")
        field = _find(fields, path.partition("[")[0])
        text = _reworded(fault, fields, field)
        if field is None:
            unplaced.append(text)
        else:
            field.show_fault(text[:1].upper() + text[1:])
            at_fault.append(field)
    if at_fault:
        at_fault[0].control.focus(scroll_visible=False)
        at_fault[0].call_after_refresh(at_fault[0].scroll_visible, animate=False)
    return "; ".join(unplaced)


def _find(fields: Sequence[Field], path: str) -> Field | None:
    exact = (field for field in fields if field.path == path)
    by_key = (field for field in fields if field.key == path.rpartition(".")[2])
    return next(exact, None) or next(by_key, None)


def _reworded(fault: str, fields: Sequence[Field], about: Field | None) -> str:
    def title(term: re.Match[str]) -> str:
        path, field = term["path"] or "", None
        if about and term.start() == 0 and path == about.key:
            field = about
        elif re.search(r"[._]", path) or term["index"]:  # a plain word is left as it is
            field = _find(fields, path)
        if field is None:
            return term[0]
        return f"entry {int(term['index']) + 1} of {field.title}" if term["index"] else field.title

    return _TERM.sub(title, fault)
