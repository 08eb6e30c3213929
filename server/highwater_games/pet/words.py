"""What people are told about a pet. Clients show these sentences, and so hold no rules."""

import functools
import re

from highwater_games.pet import body, fetch, guessing

BEGINNINGS = {
    "young": "is a day old, and a baby no longer",
    "grown": "is a week old, and all grown up",
    "hungry": "got hungry",
    "starving": "is empty, and began to lose life",
    "drowsy": "grew drowsy",
    "worn_out": "ran out of stamina",
    "sick": "fell sick",
    "well": "is well again",
    "sleep_warning": "is sinking into a deep sleep, and must be woken",
    "starved": "starved to death",
    "brain_dead": "slept too long, and is brain dead",
}
"""For the diary, by the condition that began."""

_FEELINGS = {
    "happy": "is happy",
    "hungry": "is hungry, and would love some food",
    "drowsy": "is drowsy, and needs a nap",
    "sick": "is sick, and heals only with food and stamina",
    "asleep": "is fast asleep",
}
"""By mood, while alive."""

LABELS = {
    "buy": "Buy food",
    "sleep": "Go to sleep",
    "fetch": "Play a game",
    "destruct": "Self-destruct",
    "guessing": "Guessing game",
    "about": "About",
}
"""The menu, in order."""

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def feeling(of: body.Body) -> str:
    if of.oversleeping or of.cause:
        return BEGINNINGS[of.cause or "sleep_warning"]
    return _FEELINGS[of.mood]


def duration(seconds: float) -> str:
    """A length of time in its two largest units: `3 days 4 hours`, `2.4 seconds`."""
    parts = []
    for unit, size in _UNITS:
        whole, seconds = divmod(seconds, size)
        parts.append(_counted(whole, unit))
    parts.append(_counted(seconds, "second"))
    return " ".join([part for part in parts if not part.startswith("0 ")][:2])


def _counted(number: float, unit: str) -> str:
    amount = f"{round(number, 2):g}"
    return f"{amount} {unit}" if amount == "1" else f"{amount} {unit}s"


@functools.cache
def menu_help(speed: int) -> dict[str, str]:
    """How each entry of the menu works, with the times as they pass at this speed."""

    def real(time: int) -> str:
        return duration(time / speed / body.SECOND)

    def every(drift: body.Drift) -> str:
        return "every " + re.sub(r"^1 (\w+)$", r"\1", real(drift.period))

    return {
        "buy": "Food raises fullness. The first is free; cash from the games unlocks the rest.",
        "sleep": (
            f"Sleep gives 1 stamina {every(body.RESTING)}. A warning comes after "
            f"{real(body.SLEEP_WARNING)}. Not woken within {real(body.SLEEP_LIMIT)}, your pet dies."
        ),
        "fetch": (
            f"Fetch treats for {fetch.MOVES} moves. Each is {fetch.TREAT_CASH} cash and "
            f"{fetch.TREAT_POINTS} points, which become stamina. "
            f"Costs {fetch.FULLNESS_COST} fullness."
        ),
        "destruct": "Your pet dies and a new one starts, with every figure, record and thing gone.",
        "guessing": (
            f"Find a number from {guessing.LOWEST} to {guessing.HIGHEST} in {guessing.TRIES} "
            f"tries, to win {guessing.PRIZE} cash and {guessing.UNUSED_TRY_PRIZE} for each try "
            f"left. Costs {guessing.STAMINA_COST} stamina."
        ),
        "about": (
            f"Time passes while you are away. Fullness drops by 1 "
            f"{every(body.DIGESTING)}, and stamina {every(body.TIRING)}. "
            "An empty pet loses life; a fed and rested one heals."
        ),
    }
