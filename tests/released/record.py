"""`python -m tests.released.record`: pin what has been added, unless something has broken.

It also makes a set of stored files, if there is none or if one is named.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.released.facts import PINS, breaks, read_pins, write_pins
from tests.released.making import FIXTURES, make_fixtures
from tests.released.topics import TOPICS


def record_pins(topics=TOPICS, folder=PINS):
    """Returns the breaks. If there are any, it writes nothing."""
    today, broken = {}, []
    for name, gather in topics.items():
        path = folder / f"{name}.txt"
        pinned = read_pins(path) if path.exists() else []
        with tempfile.TemporaryDirectory() as scratch:
            today[path] = list(gather(Path(scratch), pinned))
        broken += [f"{name}: {each}" for each in breaks(pinned, today[path])]
    if not broken:
        for path, facts in today.items():
            write_pins(path, facts)
    return broken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fixtures", metavar="NAME", help="a new set's folder, such as v2")
    name = parser.parse_args().fixtures or (None if FIXTURES.exists() else "v1")
    if name and (FIXTURES / name).exists():
        sys.exit(f"The set {name} exists, and a set is never made again. Choose another name.")
    if broken := record_pins():
        sys.exit(
            "\n  ".join(["Nothing was recorded, because these would break programs:", *broken])
        )
    if name:
        make_fixtures(FIXTURES / name)


if __name__ == "__main__":
    main()
