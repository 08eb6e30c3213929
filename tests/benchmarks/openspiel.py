"""How many of OpenSpiel's games pass `highwater check`. Install `examples/openspiel` first.

Arguments name the games to check, by default all.
"""

import multiprocessing
import sys

from click.testing import CliRunner

from highwater.cli.check import check
from highwater_openspiel import TYPES

BRIEFLY = ["--games", "1", "--steps", "30"]


def verdict(name):
    done = CliRunner().invoke(check, ["openspiel", *BRIEFLY, "--set", f"game={name}"])
    reason = done.stdout.partition("\n")[0] or str(done.exception)
    return name, reason if done.exit_code else None


if __name__ == "__main__":
    names, passed = sys.argv[1:] or sorted(TYPES), 0
    with multiprocessing.Pool(2) as pool:
        for name, reason in pool.imap_unordered(verdict, names):
            passed += reason is None
            print(f"{name:28} {reason or 'passes'}", flush=True)
    print(f"{passed} of {len(names)} pass")
