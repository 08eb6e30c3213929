"""Looking at a pet from outside."""

from highwater_games.botkit.turn import Turn
from highwater_games.directions import STEPS
from highwater_games.pet.bots import expert


async def pet_in(client, room):
    return (await client.room(room.id)).state["game"]


async def until(client, room, **expected):
    """Wait until the pet's view has these values, and return it."""
    async with client.connect(room.id) as live:
        state = await live.wait_for(lambda state: expected.items() <= state["game"].items())
    return state["game"]


def a_free_step(pet):
    """A direction with no bush in it, from the middle of the yard."""
    (row, col), yard = pet["fetch"]["pos"], pet["fetch"]["yard"]
    return next(to for to, (down, right) in STEPS.items() if yard[row + down][col + right] != "#")


async def play_fetch(client, room):
    """Finish the round that is open as the expert would, and return the pet."""
    async with client.connect(room.id, room.token) as live:
        while live.state["game"]["fetch"]:
            await live.act(expert(Turn("pet", live.state, 0, live.options)))
        return live.state["game"]
