"""Finding the `move` in a bot's file, and calling a bot's code so that its failures are kept."""

import contextlib
import itertools
import re
import traceback
import types
from collections.abc import Iterator
from pathlib import Path

from highwater.runner.faults import BotFailed, Fault, FaultKind
from highwater_games.botkit.adapting import WrongGame
from highwater_games.botkit.house import Move
from highwater_protocol.codec import decode_text

MAX_SOURCE_BYTES = 16 * 1024 * 1024

_MESSAGE_LENGTH = 300
_TRACEBACK_LENGTH = 8000
_RUNNER = str(Path(__file__).parent)
_DEFINES_MOVE = re.compile(r"^(?:(?:async +)?def +move *\(|move *=)", re.MULTILINE)


class ReadsInput(BaseException):
    """Raised by the standard input of a bot's own process, where nobody could type."""


def load_move(path: Path, module: types.ModuleType) -> Move:
    with blamed("import", "could not be imported:"):
        exec(compile(read_source(path), path, "exec", dont_inherit=True), module.__dict__)
    move: Move | None = module.__dict__.get("move")
    if not callable(move):
        raise BotFailed(Fault("import", "has no function move(turn)"))
    return move


def defines_move(path: Path) -> bool:
    """By its text, so that a file with a syntax error is still taken for the bot that it is."""
    try:
        return _DEFINES_MOVE.search(read_source(path)) is not None
    except (OSError, ValueError):
        return False


def read_source(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_SOURCE_BYTES + 1)
    if len(data) > MAX_SOURCE_BYTES:
        raise ValueError(f"a bot's file may have at most {MAX_SOURCE_BYTES >> 20} MiB")
    return decode_text(data)


@contextlib.contextmanager
def blamed(kind: FaultKind, verb: str) -> Iterator[None]:
    """Turn whatever the block raises, apart from Ctrl-C, into `BotFailed`."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise blame(error, kind, verb) from error


def blame(error: BaseException, kind: FaultKind, verb: str) -> BotFailed:
    match error:
        case ReadsInput():
            kind, message = "input", "tried to read standard input, where nobody can type"
        case SystemExit():
            kind, message = "exit", "called exit()"
        case MemoryError():
            kind, message = "memory", "ran out of memory"
        case WrongGame():
            return BotFailed(Fault(kind, str(error)))
        case _:
            message = f"{verb} {_summary(error)}"
    return BotFailed(Fault(kind, _clean(message), _clean(_own_traceback(error))))


def _summary(error: BaseException) -> str:
    lines = traceback.format_exception_only(error)
    summary = next((line for line in lines if not line.startswith(" ")), lines[-1])
    return summary.strip().partition("\n")[0][:_MESSAGE_LENGTH]


def _own_traceback(error: BaseException) -> str:
    """From the bot's first frame on, without the runner's and asyncio's above it."""
    report = traceback.TracebackException.from_exception(error)
    frames = itertools.dropwhile(_is_plumbing, report.stack)
    report.stack = traceback.StackSummary.from_list(
        [frame for frame in frames if not frame.filename.startswith(_RUNNER)]
    )
    return "".join(report.format())[-_TRACEBACK_LENGTH:]


def _is_plumbing(frame: traceback.FrameSummary) -> bool:
    path = Path(frame.filename)
    return str(path.parent) == _RUNNER or "asyncio" in path.parts[-2:] or path.stem == "contextlib"


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode()  # a lone surrogate could not be sent or stored
