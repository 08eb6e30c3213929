"""The form of a pet's view. A field with a default is not always there."""

import attrs

from highwater_games.directions import Pos
from highwater_games.pet.body import Cause
from highwater_protocol.shapes import spec


@attrs.frozen(kw_only=True)
class Maximum:
    life: int
    stamina: int
    fullness: int


@attrs.frozen(kw_only=True)
class _Figures(Maximum):
    age_h: int = spec("In the pet's own hours")
    cash: int


@attrs.frozen(kw_only=True)
class Food:
    name: str
    price: int
    enabled: bool
    gives: str
    lock: str | None = spec("What it needs, if it cannot be bought")
    warning: str = spec("It would do nothing now", default="")


@attrs.frozen(kw_only=True)
class MenuEntry:
    do: str
    label: str
    help: str
    owner_only: bool
    refusal: str | None = spec("Why it cannot be done now")


@attrs.frozen(kw_only=True)
class Sleep:
    left_s: int = spec("Real seconds until the pet dies of it")
    warning: bool


@attrs.frozen(kw_only=True)
class Fetch:
    yard: list[str] = spec("Rows of `.`, `*` treat, `#` bush, `~` mud and `$` bone")
    pos: Pos
    moves_left: int
    points: int
    name: str = spec("Of a yard in the garden", default="")
    number: int = spec("Its place in the course", default=0)
    day: str = spec("The date, for the yard of the day", default="")


@attrs.frozen(kw_only=True)
class Guess:
    tries_left: int
    hint: str | None = spec("Where the number lies: `higher` or `lower`")
    tried: list[int]
    low: int
    high: int


@attrs.frozen(kw_only=True)
class _GardenItem:
    id: str = spec("What an action calls it")
    name: str
    lock: str | None = spec("What it needs")


@attrs.frozen(kw_only=True)
class Thing(_GardenItem):
    price: int
    owned: bool


@attrs.frozen(kw_only=True)
class Trick(_GardenItem):
    known: bool
    tip: int


@attrs.frozen(kw_only=True)
class NextYard:
    number: int
    name: str
    cleared: int


@attrs.frozen(kw_only=True)
class Daily:
    day: str | None
    best: int


@attrs.frozen(kw_only=True)
class Garden:
    things: list[Thing]
    tricks: list[Trick]
    yard: NextYard
    daily: Daily
    notes: dict[str, str] = spec("By page, a line to show")
    new: list[str] = spec("The pages whose notes are new")


@attrs.frozen(kw_only=True)
class DiaryEntry:
    age_h: int
    kind: str
    text: str


@attrs.frozen(kw_only=True)
class Meanwhile(_Figures):
    """The figures when a seat last acted, and what has changed since."""

    text: str
    unread: int = spec("Entries of the diary")


@attrs.frozen(kw_only=True)
class View(_Figures):
    name: str
    species: str
    stage: str
    activity: str = spec("`awake`, `asleep`, `fetch`, `guessing`, `confirming` or `dead`")
    mood: str = spec("A word")
    feeling: str = spec("A sentence")
    cause: Cause | None = spec("Of its death")
    high_score: int
    maximum: Maximum
    foods: list[Food]
    menu: list[MenuEntry]
    sleep: Sleep | None
    fetch: Fetch | None
    guess: Guess | None
    diary: list[DiaryEntry] = spec("The newest last")
    meanwhile: list[Meanwhile] = spec("By seat")
    garden: Garden | None = spec("Once it is open", default=None)
