"""Facts about a release, one a line: `SUBJECT | RULE VALUE`. The rule says how it may change."""

import ast
import json
import math
from pathlib import Path
from typing import Any, NamedTuple

PINS = Path(__file__).with_name("pins")


class Fact(NamedTuple):
    subject: str
    rule: str
    value: Any


def _is(old, new):
    return [] if new == old else [f"was {json.dumps(old)}, and is now {json.dumps(new)}"]


def _includes(old, new):
    return [f"has lost {json.dumps(item)}" for item in old if item not in new]


def _within(old, new):
    return [f"has gained {json.dumps(item)}" for item in new if item not in old]


def _spans(old, new):
    def ends(span):
        return -math.inf if span[0] is None else span[0], math.inf if span[1] is None else span[1]

    (old_low, old_high), (low, high) = ends(old), ends(new)
    return [] if low <= old_low and high >= old_high else _is(old, new)


def _called(old, new):
    (was, before), (now, after) = _parameters(old), _parameters(new)
    keeps_places = after["places"][: len(before["places"])] == before["places"]
    keeps_names = all(
        name in after["names"] and default in (None, after["names"][name])
        for name, default in before["names"].items()
    )
    asks_more = any(
        default is None and name not in before["names"] for name, default in after["names"].items()
    )
    return [] if was == now and keeps_places and keeps_names and not asks_more else _is(old, new)


def _parameters(signature):
    """The kind of callable, its positional parameters, and each parameter's default."""
    kind, _, rest = signature.partition("(")
    given = ast.parse(f"def _({rest}: pass").body[0].args
    places = [each.arg for each in given.args]
    defaults = [None] * (len(places) - len(given.defaults)) + given.defaults + given.kw_defaults
    names = places + [each.arg for each in given.kwonlyargs]
    by_name = {name: each and ast.unparse(each) for name, each in zip(names, defaults, strict=True)}
    if given.vararg:
        places.append("*")
    if given.kwarg:
        by_name["**"] = "{}"
    return kind, {"places": places, "names": by_name}


RULES = {
    "is": _is,
    "includes": _includes,  # a list that may grow
    "within": _within,  # a list that may shrink
    "spans": _spans,  # a range that may widen
    "called": _called,  # a signature that may gain optional parameters
}


def breaks(pinned, facts):
    """A sentence for each pinned fact that no longer holds."""
    today = {(fact.subject, fact.rule): json.loads(json.dumps(fact.value)) for fact in facts}
    found = []
    for subject, rule, value in pinned:
        has_it = (subject, rule) in today
        causes = RULES[rule](value, today[subject, rule]) if has_it else ["is gone"]
        found += [f"{subject} {cause}" for cause in causes]
    return list(dict.fromkeys(found))


def read_pins(path):
    facts = []
    for line in path.read_text("utf-8").splitlines():
        subject, _, rest = line.partition(" | ")
        rule, _, value = rest.partition(" ")
        facts.append(Fact(subject, rule, json.loads(value)))
    return facts


def write_pins(path, facts):
    lines = {f"{subject} | {rule} {json.dumps(value)}\n" for subject, rule, value in facts}
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(sorted(lines)), "utf-8", newline="\n")


def leaves(value, path=""):
    """Each plain value inside another, with a path in which all of a list's items are alike."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from leaves(each, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for each in value:
            yield from leaves(each, f"{path}[]")
    else:
        yield path, value


PROSE = {
    "ending",
    "rules",
    "text",
    "message",
    "feeling",
    "label",
    "help",
    "refusal",
    "lock",
    "gives",
}
"""Keys whose values are sentences for people. A release may word them differently."""


def losses(old, new, path=""):
    """Where a value differs from an earlier one, other than by more keys or other wording."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, each in old.items():
            if key not in new:
                yield f"{path}.{key} is gone"
            elif key not in PROSE or type(each) is not type(new[key]):
                yield from losses(each, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, each in enumerate(old):
            yield from losses(each, new[index], f"{path}[{index}]")
    else:
        yield from (f"{path} {cause}" for cause in _is(old, new))
