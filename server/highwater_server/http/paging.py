"""Lists of rooms, a page at a time. A cursor is the stored position of a page's last room."""

import re
from collections.abc import Sequence
from typing import Any

from highwater_protocol.errors import bad_request


def position_of(cursor: str | None) -> int | None:
    if cursor is not None and not re.fullmatch("[0-9]{1,15}", cursor):
        raise bad_request("cursor must be the cursor of the previous page")
    return None if cursor is None else int(cursor)


def next_cursor(rows: Sequence[Sequence[Any]], limit: int) -> str | None:
    """Each row begins with its position. One row past the limit shows that there is more."""
    return str(rows[limit - 1][0]) if len(rows) > limit else None
