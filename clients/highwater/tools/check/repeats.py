"""Checks that a seed and the inputs decide a game, as recovery after a crash assumes.

Run as a program, it repeats the games on its standard input and prints how each ended.
"""

import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence

from highwater.tools.check.flaws import Flaw, require_same, sent
from highwater.tools.check.positions import shown, stored
from highwater.tools.check.trial import Trial
from highwater_games import SILENT, IllegalAction, Report
from highwater_games.engine.inputs import Input, dump_input, load_input
from highwater_games.engine.machine import Engine
from highwater_games.registry import find_game
from highwater_games.running import AnyGame, start
from highwater_protocol.codec import pack, unpack
from highwater_protocol.values import Map

_UNREPEATABLE = (
    "The same seed and actions gave another game. Take all chance from `rng`, read no clock, "
    "and keep nothing in the class or the module."
)
_NEEDS_A_LISTENER = (
    "The game goes differently when nobody watches. Change nothing under `if report.heard`, "
    "or in a hook that only reads."
)
_PROCESS_MATTERS = (
    "The same seed and actions gave another game in a new process, so a restart would change it. "
    "The order of a set and the `hash` of a string differ between processes: sort first."
)


def check_opening_repeats(trial: Trial) -> None:
    again = Trial(trial.kind, trial.options, trial.seed)
    require_same(trial.history[0], again.history[0], _UNREPEATABLE)


def check_repeats(trial: Trial) -> None:
    engine = Engine.offline(start(trial.kind, trial.options, trial.seed), trial.seed)
    for (change, at), expected in zip(trial.inputs, trial.history[1:], strict=True):
        engine.apply(change, at, report := Report())
        found = shown(engine) | stored(engine.game) | {"events": sent(report.events, "An event")}
        require_same(expected, found, _UNREPEATABLE)
    unwatched = _ending(trial.kind, trial.options, trial.seed, trial.inputs)
    _require_ending(trial, unwatched, _NEEDS_A_LISTENER)


def check_in_new_process(trial: Trial) -> None:
    """The game must be installed."""
    inputs = [(dump_input(change), at) for change, at in trial.inputs]
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    done = subprocess.run(
        [sys.executable, "-m", __name__],
        input=pack([trial.kind.name, trial.options, trial.seed, inputs]),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
    )
    if done.returncode:
        raise Flaw(f"In a new process the game failed:\n{done.stderr.decode(errors='replace')}")
    _require_ending(trial, unpack(done.stdout), _PROCESS_MATTERS)


def _require_ending(trial: Trial, ending: Map | None, complaint: str) -> None:
    if ending is None:
        raise Flaw(f"{complaint} (An action that had been legal was refused.)")
    require_same(trial.history[-1] | {"events": []}, ending | {"events": []}, complaint)


def _ending(
    kind: type[AnyGame], options: Map, seed: int | str, inputs: Sequence[tuple[Input, int]]
) -> Map | None:
    engine = Engine.offline(start(kind, options, seed), seed)
    try:
        for change, at in inputs:
            engine.apply(change, at, SILENT)
    except IllegalAction:
        return None
    return shown(engine) | stored(engine.game)


def _main() -> None:
    name, options, seed, dumped = unpack(sys.stdin.buffer.read())
    with contextlib.redirect_stdout(sys.stderr):  # the game may print
        inputs = [(load_input(change), at) for change, at in dumped]
        ending = _ending(find_game(name), options, seed, inputs)
    sys.stdout.buffer.write(pack(ending))


if __name__ == "__main__":
    _main()
