"""Reading a URL that was written for libpq, as hosting services hand them out."""

import ssl
from typing import Any
from urllib.parse import parse_qsl, urlencode

from highwater_server.store.interface import StoreError

_CONNECT_S = 3
_NOT_FOR_THE_SERVER = (
    *("keepalives", "keepalives_count", "keepalives_idle", "keepalives_interval"),
    *("tcp_user_timeout", "fallback_application_name", "sslcompression", "sslsni"),
)
"""They tune libpq, and asyncpg would send them on as settings of the session."""


def connect_options(url: str) -> dict[str, Any]:
    """The arguments of `asyncpg.connect`."""
    place, _, text = url.partition("?")
    query = {name: value for name, value in parse_qsl(text) if name not in _NOT_FOR_THE_SERVER}
    seconds = query.pop("connect_timeout", "0")
    if not seconds.isdecimal():
        raise StoreError("connect_timeout in the database's URL must be a whole number of seconds")
    options: dict[str, Any] = {"timeout": int(seconds) or _CONNECT_S}
    if query.pop("gssencmode", None) == "require":
        raise StoreError("gssencmode=require is not supported: use sslmode=verify-full instead")
    if query.pop("channel_binding", None) == "require":
        # asyncpg cannot bind a channel. Checking the certificate keeps out the same impostor.
        query.setdefault("sslrootcert", "system")
        if query.get("sslmode") != "verify-ca":
            query["sslmode"] = "verify-full"
    if query.get("sslrootcert") == "system":
        del query["sslrootcert"]
        options["ssl"] = context = ssl.create_default_context()
        if "sslcert" in query:
            context.load_cert_chain(query["sslcert"], query.get("sslkey"), query.get("sslpassword"))
    return options | {"dsn": f"{place}?{urlencode(query)}"}
