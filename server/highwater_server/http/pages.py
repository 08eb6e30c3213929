"""The browser client's files."""

import functools
import gzip
import hashlib
import html
from importlib.resources.abc import Traversable
from pathlib import Path

import attrs
from aiohttp import web

from highwater_protocol.errors import Code, Refusal
from highwater_server.http import javascript_client
from highwater_server.http.call import Call
from highwater_server.http.package_files import FOLDER, games_with_files, package_files

_PLAYERS_PATHS = (
    "/r/{id}",
    "/replay",
    "/study",
    "/api",
    "/arena",
    "/league",
    "/p/{id}",
    "/t/{id}",
)
_ADMINS_PATHS = ("/admin", "/admin/")
PAGE_PATHS = ("/", *_PLAYERS_PATHS, *(f"{path}/" for path in _PLAYERS_PATHS), *_ADMINS_PATHS)

_ADMINS_FOLDER = "admin_page"
"""It lies beside the players' folder, and is served as if it were inside."""

_MEDIA = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_TYPES_MEDIA = "text/plain; charset=utf-8"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'"
)


@attrs.frozen
class _File:
    media: str
    plain: bytes
    zipped: bytes
    tag: str

    @classmethod
    def of(cls, media: str, data: bytes) -> "_File":
        tag = f'W/"{hashlib.blake2b(data, digest_size=8).hexdigest()}"'
        return cls(media, data, gzip.compress(data, 6), tag)


class Pages:
    """Serves only what the folders held at the start, so no request names a path on the disk."""

    def __init__(self, folder: Path | None, prefix: str) -> None:
        self._folder, self._prefix = folder, prefix
        self._paths: dict[str, Traversable] = {}
        if folder is not None:
            for top, root in ((folder, folder), (folder.parent / _ADMINS_FOLDER, folder.parent)):
                paths = [path for path in top.rglob("*") if path.suffix in _MEDIA]
                self._paths |= {path.relative_to(root).as_posix(): path for path in paths}
            for game in games_with_files():
                self._paths |= {
                    f"{FOLDER}/{game}/{name}": file
                    for name, file in package_files(game).items()
                    if Path(name).suffix in _MEDIA
                }
        self._files: dict[str, _File] = {}

    async def page(self, call: Call, request: web.Request) -> web.Response:
        # Links in the page are relative to the site's root, wherever a proxy has mounted that.
        path = request.rel_url.raw_path
        depth = path.count("/") - 1
        root = f"{self._prefix}/" if self._prefix else "../" * depth or "./"
        base = f'<base href="{html.escape(root)}">'.encode()
        for_admin = path.removeprefix(self._prefix) in _ADMINS_PATHS
        name = f"{_ADMINS_FOLDER}/index.html" if for_admin else "index.html"
        page = self._file(name).plain.replace(b'<base href="./">', base)
        return _respond(request, _File.of(_MEDIA[".html"], page))

    async def not_found(self, call: Call, request: web.Request) -> web.Response:
        """A person gets the client, which says that there is no such page. A program is refused."""
        is_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if not is_page or request.path.removeprefix(self._prefix).startswith("/v1/"):
            raise Refusal(Code.NOT_FOUND, "there is no such route; see /v1/openapi.json")
        response = await self.page(call, request)
        if response.status == web.HTTPOk.status_code:
            response.set_status(web.HTTPNotFound.status_code)
        return response

    async def static(self, call: Call, request: web.Request) -> web.Response:
        return _respond(request, self._file(call.params["name"]))

    async def client_module(self, call: Call, request: web.Request) -> web.Response:
        return _respond(request, self._client_files[0])

    async def client_types(self, call: Call, request: web.Request) -> web.Response:
        return _respond(request, self._client_files[1])

    @functools.cached_property
    def _client_files(self) -> tuple[_File, _File]:
        if (folder := self._folder) is None:
            raise Refusal(Code.NOT_FOUND, "there is no such file")
        module = javascript_client.joined_module(lambda name: (folder / name).read_text("utf-8"))
        types = (folder / javascript_client.TYPES).read_bytes()
        return _File.of(_MEDIA[".js"], module.encode()), _File.of(_TYPES_MEDIA, types)

    def _file(self, name: str) -> _File:
        if name not in self._files:
            if name not in self._paths:
                raise Refusal(Code.NOT_FOUND, "there is no such file")
            self._files[name] = _File.of(_MEDIA[Path(name).suffix], self._paths[name].read_bytes())
        return self._files[name]


def _respond(request: web.Request, file: _File) -> web.Response:
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": _POLICY,
        "ETag": file.tag,
        "Referrer-Policy": "no-referrer",
        "Vary": "Accept-Encoding",
    }
    if request.headers.get("If-None-Match") == file.tag:
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = file.media
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=file.zipped, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=file.plain, headers=headers)
