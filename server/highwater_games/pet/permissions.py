"""Who may do what with a pet, and when."""

from highwater_games.pet.body import Body
from highwater_games.pet.fetch import FULLNESS_COST
from highwater_games.pet.guessing import STAMINA_COST

OWNER = 0
_IN_GARDEN = ("shop", "trick", "yard")
OWNER_ONLY = {"sleep": "put {} to sleep", "destruct": "destroy {}", "confirm": "destroy {}"}
_ALLOWED = {
    "awake": ("buy", "sleep", "fetch", "guessing", "destruct", "garden", *_IN_GARDEN),
    "asleep": ("wake", "destruct"),
    "fetch": ("step", "stop"),
    "guessing": ("guess", "stop"),
    "confirming": ("confirm", "stop"),
    "dead": ("destruct",),
}
# Why any other action is refused: keyed by activity, or by action for an idle pet.
_REFUSALS = {
    "asleep": "is asleep, and can only be woken or self-destructed",
    "fetch": "is playing fetch; take a step, or stop the game",
    "guessing": "is waiting for a guess; make one, or stop the game",
    "confirming": "is about to self-destruct; confirm that, or stop it",
    "dead": "is dead; self-destruct to start a new pet",
    "wake": "is awake already",
    "step": "is not playing fetch; start a round first",
    "guess": "is not thinking of a number; start the guessing game first",
    "confirm": "is not about to self-destruct; ask for that first",
    "stop": "is not doing anything that can be stopped",
}


def refusal_of(do: str, name: str, activity: str, body: Body, *, has_garden: bool) -> str | None:
    """Why nobody, not even the owner, may do this now, or None if it is allowed."""
    if do == "wake" and body.slept is not None:
        return None  # even while a question is open, or the pet could starve in its sleep
    if do not in _ALLOWED[activity]:
        return f"{name} {_REFUSALS[do if activity == 'awake' else activity]}"
    if do == "garden" and has_garden:
        return "the garden is open already"
    if do in _IN_GARDEN and not has_garden:
        return 'the garden is not open yet; send {"do": "garden"} first'
    if do in ("fetch", "yard") and body.fullness < FULLNESS_COST:
        return f"fetch needs {FULLNESS_COST} fullness; {name} has {body.fullness}"
    if do == "guessing" and body.stamina < STAMINA_COST:
        return f"guessing needs {STAMINA_COST} stamina; {name} has {body.stamina}"
    return None
