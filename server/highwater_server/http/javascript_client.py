"""The browser's connection code as one module, which Node can run once it is downloaded."""

import re
from collections.abc import Callable

MODULE_PATH = "/v1/highwater.mjs"
TYPES_PATH = "/v1/highwater.d.mts"
TYPES = "net/client-types.d.ts"

_HEADING = f"// Highwater's JavaScript client. Its types are at {TYPES_PATH}.\n"
_ENTRY = "client.js"
_IMPORT = re.compile(r'^import \{[\w\s,]+\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile("^export ", re.MULTILINE)


def joined_module(read: Callable[[str], str]) -> str:
    """Each module comes after those that it imports, and only the entry keeps its exports."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = read(f"net/{name}")
        for imported in _IMPORT.findall(source):
            add(imported)
        source = _IMPORT.sub("", source)
        sources.setdefault(name, source if name == _ENTRY else _EXPORT.sub("", source))

    add(_ENTRY)
    return "\n".join([_HEADING, *sources.values()])
