"""The public Python names, their members and their signatures."""

import importlib
import inspect
import re

from highwater.runner.faults import Fault
from highwater.runner.offline import Played
from highwater.testing.threaded import ThreadedServer
from highwater_games.registry import ENTRY_POINT_GROUP
from tests.released.facts import Fact

PUBLIC = ("highwater", "highwater.envs", "highwater_games", "highwater_protocol.messages")

_MADE_FOR_YOU = {
    *("Chat", "Connection", "Diff", "Error", "Fault", "Game", "LiveRoom", "Model", "Played"),
    *("Presence", "SingleEnv", "Snapshot", "ThreadedServer", "Turn", "Unreachable"),
}
"""Classes whose constructors are private."""
_PRIVATE_MEMBERS = {
    "GameView": {
        *("Changed", "DEFAULT_CSS", "HAS_BOARD_FILES", "WHOLE_BODY", "attempt", "colour_of"),
        *("can_focus", "can_focus_children", "leave"),
    },
    "Grid": {"distances", "drawing", "neighbours", "path", "players", "position_of", "threats"},
}
"""These serve the built-in views and `Turn`, and the manual leaves them out."""
_SPECIAL = {"__aenter__", "__aexit__"}


def names(*_):
    import gymnasium

    from highwater.envs import planes_of
    from highwater.envs.single import SingleEnv

    for module in map(importlib.import_module, PUBLIC):
        for name in module.__all__:
            yield from facts_of(f"{module.__name__}.{name}", getattr(module, name))
    yield from facts_of("play_game()", Played)
    yield from facts_of("play_game().faults[]", Fault)
    yield from facts_of("gymnasium.make()", SingleEnv)
    yield Fact("gymnasium.make() options", "called", _signature(SingleEnv))
    yield from facts_of("pytest highwater_server", ThreadedServer)
    yield Fact("entry point group", "is", ENTRY_POINT_GROUP)
    for name, spec in gymnasium.registry.items():
        if name.startswith("highwater/"):
            game = spec.kwargs["game"]
            yield Fact(name, "is", [game, spec.max_episode_steps, planes_of(game)])


def facts_of(name, thing, members=None):
    """`members` are those of a class that are public, if not all are."""
    if inspect.isclass(thing):
        yield from _class_facts(name, thing, members)
    elif callable(thing):
        yield Fact(name, "called", _signature(thing))
    else:
        yield Fact(name, "is", thing if isinstance(thing, tuple) else "a value")


def _class_facts(name, kind, members):
    if kind.__name__ not in _MADE_FOR_YOU and members is None:
        yield Fact(name, "called", _signature(kind))
    if bases := [base.__name__ for base in kind.__mro__[1:] if _is_public_base(base)]:
        yield Fact(f"{name} bases", "includes", bases)
    if inspect.isabstract(kind) and members is None:
        yield Fact(f"{name} abstract methods", "within", sorted(kind.__abstractmethods__))
    attributes = []
    for member in sorted(_members(kind) & members if members else _members(kind)):
        value = getattr(kind, member, None)
        if inspect.isroutine(value) and hasattr(value, "__name__"):
            yield Fact(f"{name}.{member}", "called", _signature(value))
        else:
            attributes.append(member)
    if attributes:
        yield Fact(f"{name} attributes", "includes", attributes)


def _is_public_base(base):
    return base is not object and base.__name__ not in ("ABC", "Generic", "BaseException")


def _members(kind):
    found = set()
    for each in kind.__mro__:
        if each.__module__.startswith("highwater"):
            found |= {*vars(each), *inspect.get_annotations(each)}
            found |= set(re.findall(r"\bself\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(each)))
    found -= _PRIVATE_MEMBERS.get(kind.__name__, set())
    return {name for name in found if not name.startswith("_") or name in _SPECIAL}


class _Opaque:
    def __repr__(self):
        return "..."


def _signature(function):
    """Without annotations, and with only those defaults that can be written down."""
    parameters = [
        each.replace(annotation=each.empty, default=_written(each.default))
        for each in inspect.signature(function).parameters.values()
    ]
    kind = "async " if inspect.iscoroutinefunction(function) else ""
    return f"{kind}{inspect.Signature(parameters)}"


def _written(default):
    is_plain = default is None or type(default) in (bool, int, float, str, tuple)
    return default if is_plain or default is inspect.Parameter.empty else _Opaque()
