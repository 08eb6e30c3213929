"""The browser files that other packages bring for their games."""

import logging
from collections.abc import Iterator
from importlib.metadata import entry_points
from importlib.resources import files
from importlib.resources.abc import Traversable

_log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "highwater.browser_views"

FOLDER = "packages"
"""A game's files are served as `packages/GAME/…` of the browser client's folder."""

VIEW, STYLES, ART = "view.js", "style.css", "art.svg"


def package_files(game: str) -> dict[str, Traversable]:
    """By path within the game's folder. Empty if it has none, or if that cannot be found."""
    for point in entry_points(group=ENTRY_POINT_GROUP, name=game):
        try:
            return dict(_walk(files(point.module), ""))
        except Exception:
            _log.exception("the browser view of %s cannot be read from %s", game, point.value)
    return {}


def games_with_files() -> set[str]:
    return entry_points(group=ENTRY_POINT_GROUP).names


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry
