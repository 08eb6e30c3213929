"""What is chosen when a pet is adopted."""

from typing import Literal

import attrs

from highwater_protocol.shapes import spec
from highwater_protocol.values import check_line

MOST_CARERS = 3
_NAME_LENGTH = 32


@attrs.frozen
class PetOptions:
    name: str = spec("The pet's name", default="Pip", length=(1, _NAME_LENGTH), cosmetic=True)
    species: Literal["cat", "dog", "rabbit", "dragon"] = spec(
        "What it looks like", default="cat", cosmetic=True
    )
    speed: int = spec("Multiplies every rate", default=1, between=(1, 100))
    carers: int = spec(
        "Seats for helpers, with a password. Or invite them later",
        default=0,
        between=(0, MOST_CARERS),
    )

    def __attrs_post_init__(self) -> None:
        check_line("options.name", self.name, _NAME_LENGTH)
