"""The foods that a keeper can buy."""

import attrs

from highwater_games.pet.body import MAX_FULLNESS, MAX_LIFE, MAX_STAMINA, Body
from highwater_protocol.values import Map


@attrs.frozen
class Food:
    name: str
    price: int
    fullness: int
    life: int = 0
    stamina: int = 0

    def lock(self, cash: int) -> str | None:
        """Why this food cannot be bought with this much cash, if it cannot."""
        return None if cash >= self.price else f"needs {self.price} cash; you have {cash}"

    def does_nothing_for(self, body: Body) -> bool:
        return (
            body.fullness == MAX_FULLNESS
            and (not self.life or body.life == MAX_LIFE)
            and (not self.stamina or body.stamina == MAX_STAMINA)
        )

    def view(self, cash: int, body: Body) -> Map:
        gains = {"fullness": self.fullness, "life": self.life, "stamina": self.stamina}
        is_waste = 0 < self.price <= cash and self.does_nothing_for(body)
        return {
            "name": self.name,
            "price": self.price,
            "enabled": self.lock(cash) is None,
            "lock": self.lock(cash),
            "gives": ", ".join(f"+{gain} {figure}" for figure, gain in gains.items() if gain),
            **({"warning": f"It would do nothing now, for {self.price} cash."} if is_waste else {}),
        }


FOODS = (
    Food("Biscuit", price=0, fullness=10),
    Food("Apple", price=30, fullness=25),
    Food("Noodle soup", price=70, fullness=45, life=5, stamina=10),
    Food("Fish supper", price=120, fullness=70, life=15, stamina=30),
    Food("Birthday cake", price=200, fullness=100, life=40, stamina=80),
)
