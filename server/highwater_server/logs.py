"""The server's log, as text for people or as JSON for programs.

What a call passes as `extra=` becomes fields. The usual ones are `event`, `room` and `node`.
"""

import datetime
import json
import logging
import re
from collections.abc import Iterable

from highwater_protocol.values import Map, printable

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SECRET = re.compile(
    r"hw_(?:seat|host|key|admin)_[\w-]+|(?<=://)[^\s/]+(?=@)|(?<=password=)[^\s&]+"
)
"""Nothing logs these on purpose, but a library's exception may quote one."""


def start_logging(log_format: str, level: str, secrets: Iterable[str] = ()) -> None:
    """Send this process's log to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(FORMATS[log_format](secrets))
    # Never below INFO for libraries, whose debugging lines quote what they send.
    logging.basicConfig(handlers=[handler], level=max(logging.INFO, _number(level)), force=True)
    for package in ("highwater", "highwater_server"):
        logging.getLogger(package).setLevel(_number(level))
    logging.captureWarnings(True)


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        self._secret = re.compile("|".join([*map(re.escape, secrets), _SECRET.pattern]))

    def fields(self, record: logging.LogRecord) -> Map:
        time = datetime.datetime.fromtimestamp(record.created, datetime.UTC)
        fields: Map = {
            "time": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "event": getattr(
                record, "event", "fault" if record.levelno >= logging.ERROR else "note"
            ),
            "message": record.getMessage(),
        }
        for name, value in vars(record).items():
            if name not in _BUILT_IN and value is not None:
                fields.setdefault(name, value)
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        return {
            name: value if isinstance(value, int | float) else self._secret.sub("***", str(value))
            for name, value in fields.items()
        }


class _Json(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.fields(record))


class _Text(_Formatter):
    """Only a record's first line starts at the margin, so no text can pass for another record."""

    def format(self, record: logging.LogRecord) -> str:
        fields = self.fields(record)
        first, *rest = fields.pop("message").split("\n")
        if "traceback" in fields:
            rest += fields.pop("traceback").split("\n")
        words = [fields.pop("time"), fields.pop("level").upper(), first]
        words += [f"{name}={_word(value)}" for name, value in fields.items()]
        return "\n    ".join(map(printable, [" ".join(words), *rest]))


def _word(value: object) -> str:
    plain = re.fullmatch(r"[\w.:/-]+", str(value))
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


FORMATS = {"text": _Text, "json": _Json}
LEVELS = ("debug", "info", "warning", "error")
