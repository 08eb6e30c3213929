"""A bot in a process of its own, so that its crashes and hangs affect no other bot.

Unless it is given a sandbox, the bot can do whatever the user who runs it can.
"""

import contextlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import attrs

from highwater.runner.dialogues import Dialogue, ProgramDialogue, PythonDialogue
from highwater.runner.faults import BotFailed, Fault
from highwater.runner.launching import Launch
from highwater.runner.players import Player, Prompt, Seating, as_sent
from highwater.runner.sandbox import Confinement, Sandbox
from highwater.runner.sources import bot_name
from highwater.runner.supervised import ProcessLimits as ProcessLimits
from highwater.runner.supervised import Supervised
from highwater.runner.workspace import Prepared, Workspace
from highwater_games.botkit.notes import read_notes
from highwater_protocol.values import Map

T = TypeVar("T")

_GRACE_S = 1
_ATTENDED_GRACE_S = 10


class ProcessPlayer(Player):
    """A program or a sandboxed bot is started for each game. Any other lasts until it fails."""

    def __init__(
        self,
        bot: Path | Prepared,
        limits: ProcessLimits | None = None,
        *,
        name: str | None = None,
        on_output: Callable[[bytes], object] | None = None,
        sandbox: Sandbox | None = None,
    ) -> None:
        """What it prints goes to `on_output`, on any thread, or else into its faults.

        `sandbox` is for a path. A prepared bot plays in the sandbox of its workspace.
        """
        if isinstance(bot, Prepared):
            if sandbox not in (None, bot.sandbox):
                raise ValueError("give the sandbox to the Workspace that prepares the bot")
            sandbox = bot.sandbox
        self.name = name or (bot_name(bot) if isinstance(bot, Path) else bot.name)
        self._bot, self._limits, self._on_output = bot, limits or ProcessLimits(), on_output
        self._workspace = Workspace(sandbox)
        self._confinement = Confinement(sandbox, self._limits.memory_mib) if sandbox else None
        self._prepared = None if isinstance(bot, Path) else bot
        self._dialogue: Dialogue | None = None
        self._keeps_thoughts = self._is_thinking = False

    def load(self) -> None:
        self._call(self._running().load)

    def check_can_play(self, game: str) -> None:
        # A program cannot be asked without starting a game for it.
        if isinstance(dialogue := self._running(), PythonDialogue):
            self._call(dialogue.begin, Seating(game, {}, 0, ""))

    def begin(self, seating: Seating) -> None:
        self._keeps_thoughts, self.thought = seating.keeps_thoughts, {}
        dialogue = self._running()
        if dialogue.lasts:  # a program is new for this game, and may have printed already
            dialogue.process.printed = 0
        self.shown_name = self._call(dialogue.begin, seating)

    def move(self, prompt: Prompt, time_left: float) -> Any:
        dialogue, self.thought, self.startup_s = self._dialogue, {}, 0
        assert dialogue is not None, "begin comes first"
        action, fault, said, self.startup_s = self._call(dialogue.move, prompt, time_left)
        if self._keeps_thoughts:
            self.thought = read_notes(said)
        if fault:
            raise self._failure(dialogue.process, fault)
        if self._keeps_thoughts:
            self.keep_prints(dialogue.process.take_prints())
        return as_sent(action)

    def end(self, result: Map) -> None:
        if (dialogue := self._dialogue) is not None:
            with contextlib.suppress(OSError):
                dialogue.end(result)
            if self._confinement or not dialogue.lasts:
                self._end_process(_GRACE_S)

    def interrupt(self) -> None:
        if (dialogue := self._dialogue) is not None:
            dialogue.process.stop(Fault("timeout", "was still thinking when the game ended"))

    def close(self) -> None:
        grace_s = _ATTENDED_GRACE_S if self._limits.attended else _GRACE_S
        self._end_process(0 if self._is_thinking else grace_s)
        self._workspace.close()
        if isinstance(self._bot, Path):
            self._prepared = None

    def _running(self) -> Dialogue:
        if self._dialogue is not None and self._dialogue.process.has_ended():
            self._end_process()
        if self._dialogue is None:
            if self._prepared is None:
                assert isinstance(self._bot, Path)
                self._prepared = self._workspace.prepare(self._bot)
            source, limits = self._prepared.source(), self._limits
            started_in = Path.cwd() if source.is_loose else None
            launch = Launch(source.folder, source.file, source.command, started_in, limits.attended)
            try:
                process = Supervised(launch, limits, self._on_output, self._confinement)
            except OSError as error:
                raise BotFailed(Fault("import", f"could not be started: {error}")) from None
            self._dialogue = (PythonDialogue if source.file else ProgramDialogue)(process, limits)
        return self._dialogue

    def _call(self, ask: Callable[..., T], *arguments: Any) -> T:
        assert self._dialogue is not None
        process, self._is_thinking = self._dialogue.process, True
        try:
            answer = ask(*arguments)
        except BotFailed as failure:
            raise self._failure(process, failure.fault) from None
        except OSError:
            raise self._failure(process, process.why_silent()) from None
        except BaseException:  # such as Ctrl-C, after which nobody waits for it
            self._end_process()
            raise
        finally:
            self._is_thinking = False
        process.allow(math.inf)
        if process.limit_fault:
            raise self._failure(process, process.limit_fault)
        return answer

    def _failure(self, process: Supervised, fault: Fault) -> BotFailed:
        self._end_process()  # which also collects the rest of what it printed
        if self._keeps_thoughts:
            self.keep_prints(process.take_prints())
        fault = process.limit_fault or fault
        return BotFailed(attrs.evolve(fault, output=process.last_printed()))

    def _end_process(self, grace_s: float = 0) -> None:
        dialogue, self._dialogue = self._dialogue, None
        if dialogue is not None:
            dialogue.process.close(grace_s)
