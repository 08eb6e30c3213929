"""What has been released still holds. docs/compatibility.md says how to add to it."""

import re
from pathlib import Path

import pytest

from tests.released.facts import PINS, Fact, breaks, read_pins
from tests.released.record import record_pins
from tests.released.surfaces.python import PUBLIC
from tests.released.topics import TOPICS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("topic", TOPICS)
def test_nothing_that_was_released_has_broken(topic, tmp_path):
    pinned = read_pins(PINS / f"{topic}.txt")
    assert pinned
    if broken := breaks(pinned, list(TOPICS[topic](tmp_path, pinned))):
        pytest.fail("\n".join(broken), pytrace=False)


def test_the_manual_and_the_examples_import_only_public_names():
    public = {fact.subject.split()[0] for fact in read_pins(PINS / "python.txt")}
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.py")]
    text = "\n".join(path.read_text("utf-8") for path in files)
    imports = re.findall(
        r"^\s*from (highwater(?:_games|_protocol|_server)?\b\S*) import (.+)", text, re.M
    )
    assert {module for module, _ in imports} <= set(PUBLIC)
    used = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    assert "highwater.Turn" in used
    assert used - public == set()


@pytest.mark.parametrize(
    ("rule", "old", "additions", "changes"),
    [
        ("is", 1, [1], [2]),
        ("includes", ["a"], [["b", "a"]], [[], ["b"]]),
        ("within", ["a"], [[]], [["a", "b"]]),
        ("spans", [1, 9], [[0, None], [None, 10]], [[2, 9], [1, 8]]),
        ("spans", [None, None], [], [[0, None], [None, 0]]),
        (
            "called",
            "(a, b=1, *, c=2)",
            ["(a, b=1, d=0, *, c=2)", "(a=0, b=1, c=2)", "(a, b=1, *, c=2, d=0, **more)"],
            [
                *("(a, b=1)", "(x, b=1, *, c=2)", "(a, d=0, b=1, *, c=2)", "(a, *, b=1, c=2)"),
                *("(a, b=5, *, c=2)", "(a, b, *, c=2)", "(a, b=1, *, c=2, d)"),
                "async (a, b=1, *, c=2)",
            ],
        ),
        ("called", "(*a, **b)", ["(*x, c=1, **y)"], ["(*a)", "(**b)", "(c=1, *a, **b)"]),
    ],
)
def test_a_rule_lets_an_addition_pass_and_names_a_break(rule, old, additions, changes):
    pinned = [Fact("thing", rule, old)]
    for value in additions:
        assert breaks(pinned, [Fact("thing", rule, value), Fact("other", "is", 1)]) == []
    for value in changes:
        assert breaks(pinned, [Fact("thing", rule, value)])[0].startswith("thing ")
    assert breaks(pinned, []) == ["thing is gone"]


def test_the_recorder_adds_but_records_nothing_beside_a_break(tmp_path):
    def record(*names):
        return record_pins({"toy": lambda *_: [Fact(name, "is", 1) for name in names]}, tmp_path)

    assert record("a") == record("a", "b") == []
    assert record("b", "c") == ["toy: a is gone"]
    assert (tmp_path / "toy.txt").read_text() == "a | is 1\nb | is 1\n"
