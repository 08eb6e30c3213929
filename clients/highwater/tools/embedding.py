"""A game's browser view inside a page that is one file and fetches nothing.

Put `view_tags` in the page, and use `browser/room/embedded.js` in the page's script.
"""

import base64
import functools
import json
import posixpath
import re
from importlib.resources import files

from highwater_server.http.package_files import FOLDER, STYLES, VIEW, package_files

_PACKAGES = f"browser/{FOLDER}/"
_STYLES_LINK = re.compile(r'href="static/(styles/(?!tokens)\w+\.css)"')
"""The client's own stylesheets. Its tokens are inherited from the page."""
_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["'])(\.[^"']+)""")
_COMMENT = re.compile(r"^\s*(/\*(?s:.*?)\*/|//.*)", re.MULTILINE)
_STYLES_URL = re.compile(r"""new URL\(["']([^"']+\.css)["'], import\.meta\.url\)""")
_STYLES_IMPORT = re.compile(r"""@import (?:url\()?["']([^"':]+)["']\)?;""")


def source(path: str) -> str:
    """A file of this package, by its path from the package's root, or of a game's package."""
    if path.startswith(_PACKAGES):
        game, _, name = path.removeprefix(_PACKAGES).partition("/")
        return package_files(game)[name].read_text(encoding="utf-8")
    return files("highwater").joinpath(path).read_text(encoding="utf-8")


def view_tags(game: str, script: str, nonce: str) -> str:
    """HTML that runs the module at the path `script`, with all that it and the game's view need."""
    about, imports = _bundled(game, script)
    return "\n".join(
        [
            f'<script nonce="{nonce}">{source("browser/too-old.js")}</script>',
            f'<script type="application/json" id="view">{about}</script>',
            f'<script type="importmap" nonce="{nonce}">{imports}</script>',
            f'<script type="module" nonce="{nonce}">import "{script}";</script>',
        ]
    )


@functools.lru_cache(maxsize=1)  # a class has a page for each student
def _bundled(game: str, script: str) -> tuple[str, str]:
    bundle, brought = _Bundle(), package_files(game)
    bundle.add_module(script)
    view = bundle.add_module(f"{_PACKAGES}{game}/{VIEW}") if VIEW in brought else None
    if STYLES in brought:
        bundle.stylesheets.append(f"{_PACKAGES}{game}/{STYLES}")
    about = {"script": view, "styles": "".join(map(_stylesheet, bundle.stylesheets))}
    return script_json(about), script_json({"imports": bundle.urls})


def script_json(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


class _Bundle:
    """A data: URL has no folder to be relative to, so each import becomes a key of an import map,
    and each stylesheet that a module names is taken out of it."""

    def __init__(self) -> None:
        self.urls: dict[str, str] = {}
        self.stylesheets = [
            f"browser/{each}" for each in _STYLES_LINK.findall(source("browser/index.html"))
        ]

    def add_module(self, path: str) -> str:
        path = posixpath.normpath(path)
        if path not in self.urls:
            self.urls[path] = ""  # imports may form a cycle
            code = _COMMENT.sub("", source(path))  # which may name modules that hold only types
            self.stylesheets += [f"{path}/../{name}" for name in _STYLES_URL.findall(code)]
            code = _STYLES_URL.sub("undefined", code)
            code = _IMPORT.sub(lambda at: at[1] + self.add_module(f"{path}/../{at[2]}"), code)
            encoded = base64.b64encode(code.encode()).decode()
            self.urls[path] = f"data:text/javascript;base64,{encoded}"
        return path


def _stylesheet(path: str) -> str:
    path = posixpath.normpath(path)
    return _STYLES_IMPORT.sub(lambda at: _stylesheet(f"{path}/../{at[1]}"), source(path))
