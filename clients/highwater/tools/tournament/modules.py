"""The browser client's modules, for a page that is one file."""

import base64
import posixpath
import re
from importlib.resources import files

_IMPORT = re.compile(r'(?<=from ")\.[^"]+|(?<=import\(")\.[^"]+')


def source(path: str) -> str:
    """A file of this package, by its path from the package's root."""
    return files("highwater").joinpath(path).read_text(encoding="utf-8")


def import_map(entry: str) -> dict[str, str]:
    """A data: URL for a module and for all that it imports, by path.

    A data: URL has no folder to be relative to, so each import is rewritten to a key of the map.
    """
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        path = posixpath.normpath(path)
        if path not in urls:
            urls[path] = ""  # imports may form a cycle
            text = _IMPORT.sub(lambda found: add(f"{path}/../{found[0]}"), source(path))
            urls[path] = f"data:text/javascript;base64,{base64.b64encode(text.encode()).decode()}"
        return path

    add(entry)
    return urls
