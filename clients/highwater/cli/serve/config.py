"""Gathering a server's settings: flags win over variables, and variables over the file."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from highwater.cli.common.arguments import read_text_file
from highwater.cli.serve.options import OPTIONS, Option
from highwater.hosting import BROWSER_FILES, default_data_folder
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.shapes import fields_of, read
from highwater_protocol.values import Map, printable, quoted
from highwater_server.http.addresses import is_loopback
from highwater_server.settings import Limits, Settings

F = TypeVar("F", bound=Callable[..., Any])

_FILE_VERSION = 1
_FILE, _VARIABLE, _FLAG = range(3)
_BY_KEY = {option.key: option for option in OPTIONS}
_LIMITS = [field.name for field in fields_of(Limits)]
_OTHER_VARIABLES = ("CONFIG", "CONFIG_DIR", "KEY", "NAME", "PASSWORD", "PLAIN", "SERVER")
_VARIABLES = [*(option.name.upper() for option in OPTIONS), *_OTHER_VARIABLES]
_SWITCH_WORDS = dict.fromkeys(("1", "true", "yes", "on"), True)
_SWITCH_WORDS |= dict.fromkeys(("0", "false", "no", "off"), False)
_TYPES: dict[str, tuple[type, str]] = {
    "text": (str, "text in quotes"),
    "texts": (str, "text in quotes, or a list of those"),
    "path": (str, "a folder's name in quotes"),
    "number": (int, "a whole number"),
    "switch": (bool, "true or false"),
    "limits": (dict, "a table, under the line [limits]"),
}
_BACKSLASHES = r"Put text with backslashes in single quotes, as in 'C:\games'"


class ConfigErrors(click.ClickException):
    exit_code = 2

    def __init__(self, lines: list[str]) -> None:
        heading = [f"the settings have {len(lines)} mistakes:"] if len(lines) > 1 else []
        super().__init__("\n  ".join(map(printable, [*heading, *lines])))


class _Given(NamedTuple):
    value: Any
    source: str
    rank: int


def settings_options(**helps: str) -> Callable[[F], F]:
    """Give a command `--config`, and the flags of these settings with this help, or else all."""

    def decorate(command: F) -> F:
        for option in reversed(OPTIONS):
            if option.name in helps or not helps:
                command = click.option(
                    option.flag,
                    is_flag=option.kind == "switch",
                    multiple=option.kind in ("texts", "limits"),
                    default=None,
                    metavar=option.metavar,
                    help=helps.get(option.name, option.help),
                )(command)
        return click.option("--config", metavar="FILE", help="Read settings from TOML.")(command)

    return decorate


class Config:
    """Raises `ConfigErrors`, naming all of them, even in a value that another overrides."""

    def __init__(self, flags: Map, variables: Mapping[str, str] = os.environ) -> None:
        self._given: dict[str, _Given] = {}
        self._limits: Map = {}
        self._mistakes: list[str] = []
        self.warnings = [
            f"{name} is not a setting{_nearest(name[10:].upper(), _VARIABLES, 'HIGHWATER_')}"
            for name in sorted(variables)
            if name.upper().startswith("HIGHWATER_")
            and name.removeprefix("HIGHWATER_") not in _VARIABLES
        ]
        if file := flags.get("config") or variables.get("HIGHWATER_CONFIG"):
            self._read_file(Path(os.path.expanduser(file)))  # noqa: PTH111 (it never raises)
        for option in OPTIONS:
            # An empty variable is how Compose and systemd pass on one that is not set.
            if text := variables.get(option.variable, "").strip():
                self._take(option, _from_variable(option, text), option.variable, _VARIABLE)
            if (value := flags.get(option.name)) not in (None, ()):
                self._take(option, value, option.flag, _FLAG)
        if self._mistakes:
            raise ConfigErrors(self._mistakes)

    def get(self, name: str, default: Any = None) -> Any:
        return self._given[name].value if name in self._given else default

    @property
    def data(self) -> Path:
        folder: Path = self.get("data") or default_data_folder()
        return folder

    def settings(self) -> Settings:
        self._check_together()
        get, nats = self.get, self.get("nats")
        return Settings(
            data=self.data,
            database=get("database"),
            nats=nats and nats.replace(" ", ""),
            host=get("host", "0.0.0.0" if get("lan") else "127.0.0.1"),
            port=get("port", 8717),
            public_url=get("public_url"),
            allow_origins=get("allow_origin", ()),
            trusted_proxies=get("trusted_proxy", ()),
            rate_limits=not get("no_rate_limits"),
            limits=Limits(**self._limits),
            survive_power_loss=get("survive_power_loss", False),
            channel=not get("no_channel"),
            registration=not get("no_registration"),
            class_code=get("class_code"),
            admin_token=get("admin_token"),
            runner_token=get("runner_token"),
            creators=get("creator", ()),
            browser_files=BROWSER_FILES,
        )

    def _check_together(self) -> None:
        given, mistakes = self._given, []
        if self.get("lan") and is_loopback(self.get("host", "")):
            lan, host = given["lan"], given["host"]
            if lan.rank == host.rank:
                mistakes.append(
                    f"{lan.source} lets other machines in, but {host.source} is {host.value}, "
                    "which they cannot reach"
                )
            del given["host" if lan.rank > host.rank else "lan"]
        for has, lacks in (("database", "nats"), ("nats", "database")):
            if has in given and lacks not in given:
                mistakes.append(f"{given[has].source} is for a cluster, which needs --{lacks} too")
        if self.get("runners") and "database" in given and "runner_token" not in given:
            mistakes.append(f"in a cluster, {given['runners'].source} needs --runner-token too")
        if "runner_token" in given and self.get("runner_token") == self.get("admin_token"):
            mistakes.append(f"{given['runner_token'].source} must differ from the admin's token")
        if mistakes:
            raise ConfigErrors(mistakes)

    def _read_file(self, path: Path) -> None:
        try:
            text = read_text_file(path)
            table = tomllib.loads(text)
        except click.ClickException as error:
            self._mistakes.append(error.message)
        except (ValueError, RecursionError) as error:
            self._mistakes.append(_explain_bad_toml(path, text, str(error)))
        else:
            if (version := table.pop("version", 1)) != _FILE_VERSION:
                self._mistakes.append(
                    f"{path}{_line_of('version', text)}: this file has version {quoted(version)}, "
                    f"but this release of Highwater reads version {_FILE_VERSION}"
                )
                return
            for written, value in table.items():
                where = f"{path}{_line_of(written, text)}:"
                key = written.replace("-", "_")
                if key not in _BY_KEY:
                    self._mistakes.append(f"{where} {_explain_unknown(written, value)}")
                elif key != written and key in table:
                    self._mistakes.append(f"{where} {written} and {key} are the same setting")
                elif key == "limits" and type(value) is dict:
                    for name, amount in value.items():
                        self._take_limit(name, amount, f"{path}{_line_of(name, text)}")
                else:
                    self._take(_BY_KEY[key], value, f"{where} {written}", _FILE, path.parent)

    def _take(
        self, option: Option, value: Any, source: str, rank: int, folder: Path = Path()
    ) -> None:
        if option.kind == "limits" and rank != _FILE:
            for assignment in value:
                name, equals, text = assignment.partition("=")
                if equals:
                    self._take_limit(name.strip(), _number_in(text), source)
                else:
                    self._mistakes.append(f"{source} must be NAME=VALUE, not {quoted(assignment)}")
            return
        if option.kind == "number" and rank != _FILE:
            value = _number_in(value)
        try:
            if option.kind == "texts":
                several = value if isinstance(value, list | tuple) else [value]
                value = tuple(_checked(option, each) for each in several)
            else:
                value = _checked(option, value)
        except Refusal as refusal:
            self._mistakes.append(f"{source} {refusal.message.strip()}")
            return
        if option.kind == "path":
            value = folder / os.path.expanduser(value)  # noqa: PTH111
            if os.path.isfile(value):  # noqa: PTH113 (it never raises)
                self._mistakes.append(f"{source} must be a folder, but {value} is a file")
        self._given[option.name] = _Given(value, source, rank)

    def _take_limit(self, written: str, amount: object, source: str) -> None:
        name = written.replace("-", "_")
        if name in _BY_KEY:
            self._mistakes.append(f"{source}: {name} is not a limit. It belongs above [limits]")
        elif name not in _LIMITS:
            self._mistakes.append(
                f"{source}: {quoted(name)} is not a limit{_nearest(name, _LIMITS)}"
            )
        else:
            try:
                read(Limits, {name: amount})
                self._limits[name] = amount
            except Refusal as refusal:
                self._mistakes.append(f"{source}: {refusal.message}")


def _from_variable(option: Option, text: str) -> object:
    if option.kind in ("texts", "limits"):
        return [part for part in text.split(option.separator) if part.strip()]
    return _SWITCH_WORDS.get(text.lower(), text) if option.kind == "switch" else text


def _number_in(text: str) -> int | str:
    return int(text) if re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text) else text


def _checked(option: Option, value: Any) -> Any:
    kind, described = _TYPES[option.kind]
    fits = type(value) is kind
    if not fits:
        raise bad_request(f"must be {described}{'' if option.secret else f', not {quoted(value)}'}")
    if option.kind == "path":
        _check_path(value)
    elif kind is str:
        value = value.strip()
    option.check(value)
    return value


def _check_path(text: str) -> None:
    if not text.strip():
        raise bad_request("must not be empty")
    if re.search("[\x00-\x1f]", text):  # TOML reads "C:\temp" as having a tab
        raise bad_request(f"holds a control character. {_BACKSLASHES}")
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|\\\\", text):
        raise bad_request("is a Windows path, and this is not Windows")


def _nearest(name: str, known: Iterable[str], prefix: str = "") -> str:
    close = difflib.get_close_matches(name[:64], known, n=1)
    return f": did you mean {quoted(prefix + close[0])}?" if close else ""


def _explain_unknown(key: str, value: object) -> str:
    if key in _LIMITS:
        return f"{key} is a limit. It belongs under the line [limits]"
    advice = _nearest(key.lower().removeprefix("highwater_"), _BY_KEY)
    if isinstance(value, dict) and value.keys() & _BY_KEY.keys():
        advice = ": settings go at the top of the file, in no table"
    return f"{quoted(key)} is not a setting{advice or ': see `highwater serve --help`'}"


def _line_of(key: str, text: str) -> str:
    """tomllib keeps no positions, so this looks for the line that starts with the key."""
    found = re.search(rf"""^[ \t]*\[*["']?{re.escape(key)}["']?[ \t]*[=\].]""", text, re.MULTILINE)
    return "" if found is None else f", line {text.count(chr(10), 0, found.start()) + 1}"


def _explain_bad_toml(path: Path, text: str, error: str) -> str:
    """It never quotes the line, which may hold a secret."""
    lines = text.rstrip("\n").split("\n")
    cause, _, position = error.partition(" (at ")
    found = re.match(r"line (\d+)", position)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line, advice = lines[number - 1], ""
    if "\\" in line:
        advice = f". {_BACKSLASHES}"
    elif re.search("[\u2018\u2019\u201c\u201d]", line):
        advice = ". Use straight quotes, not curly ones"
    elif "\N{NO-BREAK SPACE}" in line:
        advice = ". It has a no-break space, as text from a web page may: type a plain one"
    elif re.match(r"[^=]*=\s*[^\s\"'\[]", line) and "overwrite" not in cause:
        advice = ". Text needs quotes, and true and false are in lower case"
    return f"{path}, line {number}: this is not TOML ({cause[:1].lower()}{cause[1:]}){advice}"
