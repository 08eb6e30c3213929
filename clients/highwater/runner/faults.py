"""Why a bot could not move, in words that help its author to fix it."""

import reprlib
from typing import Any, Literal, TypeAlias

import attrs

from highwater_protocol.values import printable

FaultKind: TypeAlias = Literal[
    "import", "crash", "illegal", "timeout", "exit", "input", "flood", "memory"
]


@attrs.frozen
class Fault:
    kind: FaultKind
    message: str
    """Follows the bot's name in a sentence: `raised KeyError: 3`."""
    traceback: str = ""
    output: str = ""
    """The last of what it printed, where that was captured."""
    board: str = ""
    """The position that it was asked about."""

    def explain(self, name: str, where: str = "") -> str:
        """All of it, safe to print."""
        parts = [f"{name} {self.message}", self.traceback, where, self.board]
        if self.output:
            parts.append(f"It last printed:\n{self.output}")
        lines = "\n\n".join(part.strip("\n") for part in parts if part).expandtabs().split("\n")
        return "\n".join(printable(line.rstrip("\r")) for line in lines)


def illegal(action: Any, reason: str) -> Fault:
    if action is None:
        return Fault("illegal", f"returned None (is a return missing?): {reason}")
    return Fault("illegal", f"returned {reprlib.repr(action)}: {reason}")


class BotFailed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return self.fault.explain("The bot")
