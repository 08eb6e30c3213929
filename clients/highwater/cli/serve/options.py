"""The settings of `highwater serve`: one name each, as a flag, a variable and a key in a file."""

import ipaddress
import re
from collections.abc import Callable
from typing import Any, Literal

import attrs

from highwater_protocol.errors import bad_request
from highwater_protocol.values import check_line, quoted
from highwater_server.logs import FORMATS, LEVELS

_NAME = r"[\w-]{1,63}(\.[\w-]{1,63})*\.?"
_PORT = "[1-5]?[0-9]{1,4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]"
_ADDRESS = rf"(\[[0-9a-fA-F:.]+\]|{_NAME})(:({_PORT}))?"
_ORIGIN = rf"https?://{_ADDRESS}"
_USER = r"([^\s@/?#]*@)?"
_DATABASE = rf"postgres(ql)?://{_USER}({_ADDRESS}(,{_ADDRESS})*)?(/[^\s@?#]*)?(\?[^\s@#]*)?"
_NATS = rf"(nats|tls)://([^\s@/?#,]*@)?{_ADDRESS}/?"
_ESCAPES = "In a password, write @ as %40, / as %2F, ? as %3F, # as %23 and a comma as %2C"

Check = Callable[[Any], object]
"""Raises `Refusal`, with a message that reads on from the setting's name."""


@attrs.frozen
class Option:
    name: str
    kind: Literal["text", "texts", "number", "path", "switch", "limits"]
    help: str
    metavar: str | None = None
    check: Check = lambda _: None
    secret: bool = False
    """No message may quote its value."""
    separator: str | None = None
    """Between several values in a variable. None is any space."""

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def variable(self) -> str:
        return f"HIGHWATER_{self.name.upper()}"

    @property
    def key(self) -> str:
        return "limits" if self.kind == "limits" else self.name


def _like(pattern: str, advice: str) -> Check:
    def check(text: str) -> None:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise bad_request(f"must be {advice}")

    return check


def _one_of(*choices: str) -> Check:
    return _like(f"(?i){'|'.join(choices)}", f"one of {', '.join(choices)}")


def _check_port(port: int) -> None:
    if not 0 <= port <= 65535:
        raise bad_request(f"must be from 0 to 65535, not {port}")


def _check_runners(count: int) -> None:
    if not 0 <= count <= 256:
        raise bad_request(f"must be from 0 to 256, not {count}")


def _check_proxy(proxy: str) -> None:
    try:
        ipaddress.ip_network(proxy, strict=False)
    except ValueError:
        advice = "must be an address or a network, such as 10.0.0.0/8"
        raise bad_request(f"{advice}, not {quoted(proxy)}") from None


def _line(most: int) -> Check:
    return lambda text: check_line("", text, most)


_SECRET = _like("[!-~]{16,256}", "16 to 256 ASCII letters, digits or signs, with no spaces")

OPTIONS = (
    Option(
        "host",
        "text",
        "The address to listen on.  [default: 127.0.0.1]",
        "ADDRESS",
        _like(rf"{_NAME}|[0-9a-fA-F]*:[0-9a-fA-F]*:[\w:.%]*", "a name or an address, with no port"),
    ),
    Option("port", "number", "0 picks one.  [default: 8717]", "PORT", _check_port),
    Option("lan", "switch", "Let other machines in, and show them the way."),
    Option("data", "path", "Where rooms are kept.  [default: your user's data folder]", "DIR"),
    Option(
        "database",
        "text",
        "Keep rooms in PostgreSQL, as one node of a cluster.",
        "URL",
        _like(_DATABASE, f"like postgresql://user:password@host/name. {_ESCAPES}"),
        secret=True,
    ),
    Option(
        "nats",
        "text",
        "A cluster's NATS servers, with commas between them.",
        "URL",
        _like(
            rf"{_NATS}( *, *{_NATS})*",
            f"like nats://host:4222 or tls://host:4222, with commas between several. {_ESCAPES}",
        ),
        secret=True,
    ),
    Option(
        "public_url",
        "text",
        "The address behind a proxy.",
        "URL",
        _like(rf"{_ORIGIN}(/[\w.~-]+)*/?", "like https://example.org or http://host:8080/games"),
    ),
    Option(
        "allow_origin",
        "texts",
        "Let pages from another site use this server.",
        "ORIGIN",
        _like(rf"{_ORIGIN}/?|\*", "like https://example.org, with no path"),
    ),
    Option(
        "trusted_proxy",
        "texts",
        "Believe X-Forwarded-For from this address or network.",
        "ADDRESS",
        _check_proxy,
    ),
    Option("limit", "limits", "Change a limit. GET /v1/server lists them.", "NAME=VALUE"),
    Option(
        "admin_token",
        "text",
        "Opens /admin from anywhere. Without it, see `highwater admin`.",
        "TOKEN",
        _SECRET,
        secret=True,
    ),
    Option("runners", "number", "Start this many, to play submitted bots.", "N", _check_runners),
    Option(
        "runner_token",
        "text",
        "Lets in `highwater runner` from other machines.",
        "TOKEN",
        _SECRET,
        secret=True,
    ),
    Option("no_sandbox", "switch", "Let --runners run bots with all of this user's rights."),
    Option(
        "class_code",
        "text",
        "Only those who know it can make an account.",
        "CODE",
        _line(128),
        secret=True,
    ),
    Option("no_registration", "switch", "Make no new accounts. Guests still play."),
    Option("no_rate_limits", "switch", "For load tests."),
    Option("survive_power_loss", "switch", "Wait for the disk at every commit."),
    Option("no_channel", "switch", "Start no repeating simulation for the lobby."),
    Option(
        "creator", "texts", "A name to credit on About screens.", "NAME", _line(100), separator=";"
    ),
    Option("log_format", "text", "[default: text]", "|".join(FORMATS), _one_of(*FORMATS)),
    Option(
        "log_level", "text", f"{', '.join(LEVELS)}.  [default: info]", "LEVEL", _one_of(*LEVELS)
    ),
)
