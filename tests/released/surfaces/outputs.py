"""What commands print and write for programs: JSON's keys and types, and CSV's columns."""

import json

from tests.released.facts import Fact, leaves
from tests.support.servers import server_process
from tests.support.terminal import run_command

SMALL = ("--set=rows=6", "--set=cols=6", "--seed=1", "--jobs=1")
BOT = "def move(turn):\n    return turn.rng.choice(turn.legal)\n"
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}


def _printed(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def outputs(folder, _):
    for name in ("one", "two"):
        (folder / f"{name}.py").write_text(BOT)
    days = ("simulate", "--runs=3", "--seed=1", "--jobs=1")
    runs = {
        "simulate": (*days, "--csv", folder / "days.csv"),
        "simulate --sweep": (*days, "--sweep=bullies=1..2", "--csv", folder / "sweep.csv"),
        "match": ("match", "random", "greedy", "--games=2", *SMALL),
        "tournament run": ("tournament", "run", folder, "--out", folder / "out", *SMALL),
    }
    for name, arguments in runs.items():
        done = run_command(folder, *arguments, "--json")
        printed, types = _printed(done), {}
        yield Fact(f"{name} --json", "includes", sorted(printed))
        for path, value in leaves(printed):
            types.setdefault(path, set()).add(_TYPES[type(value)])
        for path, found in types.items():
            if name == "match" and path.startswith("endings."):
                continue  # which of them there are depends on how the bots play
            yield Fact(f"{name} --json {path}", "within", sorted(found))
    with server_process(folder / "data") as server:
        load = ("loadtest", "--server", server.url, "--duels=1", "--seconds=1", "--json")
        yield Fact("loadtest --json", "includes", sorted(_printed(run_command(folder, *load))))
    for name in ("days.csv", "sweep.csv", "out/standings.csv", "out/games.csv"):
        heading = (folder / name).read_text("utf-8-sig").splitlines()[0]
        yield Fact(f"columns of {name.removeprefix('out/')}", "includes", heading.split(","))
