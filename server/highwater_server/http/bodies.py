"""Reading requests into shapes, and writing replies in the encoding that was asked for."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any, get_args

import attrs
from aiohttp import web
from aiohttp.http import HttpProcessingError

from highwater_protocol.codec import Encoding, decode
from highwater_protocol.errors import Code, Refusal, bad_request, http_status
from highwater_protocol.shapes import fields_of
from highwater_protocol.values import Map, check_value, quoted
from highwater_server.http.call import Call
from highwater_server.rooms.recent_states import encode_with_state

ANY_FILE = "application/octet-stream"
_BODY_TIMEOUT_S = 30
_LARGE_BYTES = 16_384
"""Checking every value in more than this could hold up the loop."""
_ENCODINGS = {encoding.value: encoding for encoding in Encoding}


@attrs.frozen
class Download:
    """A reply that is a file instead of a shape."""

    content: bytes | AsyncIterator[bytes]
    file_name: str | None = None


async def body_fields(call: Call, request: web.Request, most_bytes: int | None = None) -> Map:
    limits = call.services.settings.limits
    most_bytes = most_bytes or limits.body_bytes
    if not request.body_exists:
        return {}
    if (encoding := _ENCODINGS.get(request.content_type)) is None:
        raise Refusal(
            Code.UNSUPPORTED_MEDIA_TYPE,
            f"Content-Type must be {' or '.join(_ENCODINGS)}, not {quoted(request.content_type)}",
        )
    too_large = Refusal(Code.TOO_LARGE, f"the body may have {most_bytes} bytes at most")
    if (request.content_length or 0) > most_bytes:
        raise too_large
    try:
        async with asyncio.timeout(_BODY_TIMEOUT_S):
            is_usual = most_bytes == request.client_max_size
            data = await (request if is_usual else request.clone(client_max_size=most_bytes)).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (TimeoutError, ConnectionError, HttpProcessingError, web.RequestPayloadError):
        raise bad_request("the body did not arrive whole") from None
    if len(data) > _LARGE_BYTES:
        pool = call.services.hub.blocking_pool
        return await pool.run_decoding(call.address, decode, data, encoding, limits.nesting)
    return decode(data, encoding, limits.nesting) if data else {}


def query_fields(request: web.Request, shape: type) -> Map:
    """The shape says which texts stand for numbers or booleans."""
    kinds = {field.name: {field.type, *get_args(field.type)} for field in fields_of(shape)}
    values: Map = {}
    for name, text in request.query.items():
        if name in values:
            raise bad_request(f"{quoted(name)} may be in the query only once")
        values[name] = _from_text(text, kinds.get(name, set()))
    check_value(values)
    return values


def _from_text(text: str, kinds: set[Any]) -> object:
    if int in kinds and re.fullmatch("-?[0-9]{1,18}", text):
        return int(text)
    if bool in kinds and text in ("true", "false"):
        return text == "true"
    return text


def respond(request: web.Request, value: Map, status: int = 200) -> web.Response:
    wants_msgpack = Encoding.MSGPACK.value in request.headers.get("Accept", "")
    encoding = Encoding.MSGPACK if wants_msgpack else Encoding.JSON
    return web.Response(
        body=encode_with_state(value, encoding), status=status, content_type=encoding.value
    )


def refuse(request: web.Request, refusal: Refusal) -> web.Response:
    response = respond(request, {"error": refusal.to_wire()}, http_status(refusal.code))
    if refusal.code in (Code.RATE_LIMITED, Code.UNAVAILABLE):
        response.headers["Retry-After"] = str(refusal.details.get("retry_after", 1))
    if refusal.code == Code.BAD_TOKEN:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def send_download(request: web.Request, file: Download, media: str) -> web.StreamResponse:
    headers = {"Content-Type": media if media == "application/zip" else f"{media}; charset=utf-8"}
    if request.headers.get("Accept") == ANY_FILE:
        headers["Content-Type"] = ANY_FILE
    if file.file_name is not None:
        headers["Content-Disposition"] = f'inline; filename="{file.file_name}"'
    if isinstance(file.content, bytes):
        return web.Response(body=file.content, headers=headers)
    response = web.StreamResponse(headers=headers)
    await response.prepare(request)
    try:
        async for chunk in file.content:
            async with asyncio.timeout(_BODY_TIMEOUT_S):
                await response.write(chunk)
    except Exception as error:
        # The status has gone out. Only a broken connection can say that the file is not whole.
        if request.transport is not None:
            request.transport.abort()
        if not isinstance(error, ConnectionError | TimeoutError):
            raise
    return response
