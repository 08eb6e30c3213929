"""The options of a simulated day."""

import math
import unicodedata

import attrs

from highwater_games.milhouse.town import LETTERS
from highwater_protocol.errors import bad_request
from highwater_protocol.shapes import spec
from highwater_protocol.values import check_line, quoted

MAX_SIZE = 25
MAX_NAME_LENGTH = 32
MAX_TAUNT_LENGTH = 200
MAX_LIST_ENTRIES = 200

_MAX_GANG = 100
_PERCENT = (0, 100)
_DOLLARS = (0, 1_000_000)
_CELLS = (0, (MAX_SIZE - 2) ** 2)
_TAUNTS = (
    "Nice trousers. Expecting a flood?",
    "Run along. My knuckles are on their lunch break.",
    "I'd thump you, but those ankles have suffered enough.",
    "You're pencilled in for Thursday.",
    "Go on, scram, before I remember who you are.",
    "I only pick on people whose pants fit.",
    "Tell anyone I was nice to you and you're toast.",
)


@attrs.frozen
class Options:
    """The town, its people and their chances."""

    size: int = spec("Cells a side, the wall included", default=17, between=(5, MAX_SIZE))
    houses: int = spec("Houses, each with one pair to trade", default=40, between=_CELLS)
    bullies: int = spec("Corners where a bully waits", default=10, between=_CELLS)
    phantoms: int = spec(
        "Phantom pants: each punch lets one into town", default=3, between=(0, 100)
    )
    trees: int = spec("Trees, which may wake and eat him", default=0, between=_CELLS)
    villains: bool = spec("A bully who meets a phantom puts it on", default=False)
    driven: bool = spec("A player chooses each step", default=False)

    name: str = spec(
        "The tailor's name", default="Milhouse", length=(1, MAX_NAME_LENGTH), cosmetic=True
    )
    symbol: str = spec("His letter on the map", default="M", length=(1, 1), cosmetic=True)
    pants: int = spec("Pairs he sets out with", default=30, between=(1, 1000))
    health: int = spec("Health he sets out with", default=100, between=(1, 10_000))
    money_min: int = spec("Fewest dollars he sets out with", default=20, between=_DOLLARS)
    money_max: int = spec("Most dollars he sets out with", default=40, between=_DOLLARS)

    trade_chance: int = spec("Chance that a house trades, in %", default=70, between=_PERCENT)
    trade_price: int = spec("Dollars that a trade earns", default=10, between=_DOLLARS)
    punch_chance: int = spec("Chance that a bully punches, in %", default=80, between=_PERCENT)
    punch_damage: int = spec("Health that a punch takes", default=10, between=(0, 10_000))
    phantom_chance: int = spec(
        "Chance that a phantom acts in a step, in %", default=25, between=_PERCENT
    )
    tree_chance: int = spec("Chance that a tree wakes, in %", default=5, between=_PERCENT)
    villain_factor: int = spec("How many times harder a villain hits", default=2, between=(1, 100))

    gang: int = spec("Members of the bullies' gang", default=4, between=(1, _MAX_GANG))
    power_min: int = spec("Least % of his money that a bully takes", default=30, between=_PERCENT)
    power_max: int = spec("Most % of his money that a bully takes", default=50, between=_PERCENT)
    bully_names: tuple[str, ...] = spec(
        "The gang's names, in order; a short list repeats",
        default=("Dolph", "Kearney", "Jimbo", "Nelson"),
        length=(1, MAX_LIST_ENTRIES),
        cosmetic=True,
    )
    taunts: tuple[str, ...] = spec(
        "What a bully says when he lets him go",
        default=_TAUNTS,
        length=(1, MAX_LIST_ENTRIES),
        cosmetic=True,
    )

    max_steps: int = spec("Steps until nightfall", default=1000, between=(1, 100_000))
    transcript_steps: int = spec(
        "Steps that a printed transcript shows", default=35, between=(0, 100_000), cosmetic=True
    )

    def __attrs_post_init__(self) -> None:
        self._check_text()
        self._check_room()
        for what in ("money", "power"):
            low, high = getattr(self, f"{what}_min"), getattr(self, f"{what}_max")
            if low > high:
                raise bad_request(f"{what}_min ({low}) must not be above {what}_max ({high})")

    def warnings(self) -> list[str]:
        """A list of names does not change the gang's size, since that would change the day."""
        names, usual = self.bully_names, attrs.fields(Options).bully_names.default
        if len(names) <= self.gang or names == usual:
            return []
        return [
            f"The gang has {self.gang} of the {len(names)} names, so those from "
            f"{quoted(names[self.gang])} on are not used. "
            f"Set gang to {min(len(names), _MAX_GANG)} for more."
        ]

    def _check_text(self) -> None:
        check_line("name", self.name, MAX_NAME_LENGTH)
        for index, name in enumerate(self.bully_names):
            check_line(f"bully_names[{index}]", name, MAX_NAME_LENGTH)
        for index, taunt in enumerate(self.taunts):
            check_line(f"taunts[{index}]", taunt, MAX_TAUNT_LENGTH)
        # Combining marks, spaces and control characters cannot be drawn as a cell.
        if self.symbol in LETTERS or unicodedata.category(self.symbol)[0] in "MZC":
            raise bad_request(
                f"symbol must be a visible character other than {', '.join(LETTERS)}, "
                f"not {quoted(self.symbol)}"
            )

    def _check_room(self) -> None:
        cells = (self.size - 2) ** 2
        fixed = self.houses + self.bullies + self.trees
        moving = self.phantoms + 2  # the tailor, and a cell for him to land on
        if fixed + moving <= cells:
            return
        remedies = []
        if (size := math.isqrt(fixed + moving - 1) + 3) <= MAX_SIZE:
            remedies.append(f"a size of {size} or more")
        if moving <= cells:
            remedies.append(f"at most {cells - moving} houses, bullies and trees in all")
        raise bad_request(
            f"the town is too small: size {self.size} has {cells} cells inside the wall, but "
            f"{self.houses} houses, {self.bullies} bullies, {self.trees} trees, "
            f"{self.phantoms} phantoms, the tailor and one free cell need {fixed + moving}; "
            f"choose {', or '.join(remedies) or 'fewer of them'}",
            "size",
        )
