import datetime
from typing import Literal

import attrs
import pytest

from highwater.tools.check.flaws import Flaw
from highwater.tools.check.run import Checker
from highwater_games import GameTypes
from tests.games.test_every_game import Bare


def view(**fields):
    return attrs.make_class("View", {name: attrs.field(type=t) for name, t in fields.items()})


def check(types):
    kind = type("Declared", (Bare,), {"declared_types": classmethod(lambda cls: types)})
    Checker(kind, {}, 5).random_game(0)


def test_true_types_pass():
    check(GameTypes(view(total=int), Literal[1, 2]))


@pytest.mark.parametrize(
    ("types", "cause"),
    [
        (GameTypes(view=view(total=str)), "view.total must be a string"),
        (GameTypes(view=view(total=int, more=int)), "view.more is required"),
        (GameTypes(view=view()), 'unknown field "view.total"'),
        (GameTypes(action=Literal[1]), "action must be one of 1, not 2"),
        (GameTypes(private_view=view(hand=list[int])), "private_view.hand is required"),
        (GameTypes(view=view(total=datetime.date)), "view.total has an unsupported type, date"),
    ],
)
def test_a_wrong_type_is_named(types, cause):
    with pytest.raises(Flaw, match=cause):
        check(types)
