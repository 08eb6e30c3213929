import copy
import json

import pytest
from hypothesis import given

from highwater_protocol.ops import BadOp, apply_ops, diff
from tests.support.strategies import maps


def exactly(value):
    return json.dumps(value, sort_keys=True)


@given(old=maps, new=maps)
def test_a_diff_turns_the_old_state_into_the_new(old, new):
    state = copy.deepcopy(old)
    apply_ops(state, diff(old, new))
    assert exactly(state) == exactly(new)


def test_a_diff_names_only_what_changed():
    old = {"board": [[1, 2], [3, 4]], "gone": 1, "log": ["a"], "flag": 1}
    new = {"board": [[1, 2], [3, 0]], "log": ["a", "b"], "flag": True}
    assert diff(old, new) == [
        (("gone",),),
        (("board", 1, 1), 0),
        (("log", 1), "b"),
        (("flag",), True),
    ]


@pytest.mark.parametrize(
    "op",
    [
        [],
        [[], 1],
        ["list", 1],
        [["list", 3], 1],
        [["list", -1], 1],
        [["list", True], 1],
        [["list", 0]],
        [["missing"]],
        [["missing", "key"], 1],
        [[0], 1],
        [["text", 0], "x"],
        [["list"], 1, 2],
    ],
    ids=str,
)
def test_an_op_that_does_not_fit_changes_nothing(op):
    state = {"list": [1, 2], "text": "abc"}
    with pytest.raises(BadOp):
        apply_ops(state, [op])
    assert state == {"list": [1, 2], "text": "abc"}
