"""The browser client's modules, for a page that is one file."""

import base64
import posixpath
import re
from importlib.resources import files

from highwater_server.http.package_files import FOLDER, STYLES, VIEW, package_files

_PACKAGES = f"browser/{FOLDER}/"
_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["'])(\.[^"']+)""")
_COMMENT = re.compile(r"^\s*(/\*(?s:.*?)\*/|//.*)", re.MULTILINE)


def source(path: str) -> str:
    """A file of this package, by its path from the package's root, or of a game's package."""
    if path.startswith(_PACKAGES):
        game, _, name = path.removeprefix(_PACKAGES).partition("/")
        return package_files(game)[name].read_text(encoding="utf-8")
    return files("highwater").joinpath(path).read_text(encoding="utf-8")


def packaged_view(game: str) -> tuple[str, str]:
    """The path of the view that a game's package brings, and its styles. Either may be empty.

    Give the path to `import_map` and, as `{script}`, to `ShownRoom.mount`.
    """
    folder, found = f"{_PACKAGES}{game}/", package_files(game)
    return folder + VIEW if VIEW in found else "", source(
        folder + STYLES
    ) if STYLES in found else ""


def import_map(*entries: str) -> dict[str, str]:
    """A data: URL for modules and for all that they import, by path.

    A data: URL has no folder to be relative to, so each import is rewritten to a key of the map.
    """
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        path = posixpath.normpath(path)
        if path not in urls:
            urls[path] = ""  # imports may form a cycle
            code = _COMMENT.sub("", source(path))  # which may name modules that hold only types
            text = _IMPORT.sub(lambda found: found[1] + add(f"{path}/../{found[2]}"), code)
            urls[path] = f"data:text/javascript;base64,{base64.b64encode(text.encode()).decode()}"
        return path

    for entry in filter(None, entries):
        add(entry)
    return urls
