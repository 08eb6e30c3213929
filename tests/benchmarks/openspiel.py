"""How many of OpenSpiel's games pass `highwater check`. Install `examples/openspiel` first.

Arguments name the games to check, by default all.
"""

import subprocess
import sys

from highwater_openspiel import TYPES

CHECK = [sys.executable, "-m", "highwater", "check", "openspiel", "--games", "1", "--steps", "30"]
LIMIT_S = 300


def failure(name):
    try:
        done = subprocess.run(
            [*CHECK, "--set", f"game={name}"], capture_output=True, text=True, timeout=LIMIT_S
        )
    except subprocess.TimeoutExpired:
        return f"It took more than {LIMIT_S} s."
    if done.returncode == 0:
        return None
    said = done.stdout.splitlines()[:1] or done.stderr.splitlines()[-1:]
    return f"exit {done.returncode}: {''.join(said)}"


if __name__ == "__main__":
    names, passed = sys.argv[1:] or sorted(TYPES), 0
    for name in names:
        reason = failure(name)
        passed += reason is None
        print(f"{name:28} {reason or 'passes'}", flush=True)
    print(f"{passed} of {len(names)} pass")
