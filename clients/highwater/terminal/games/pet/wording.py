"""A pet's state in words."""

from highwater_protocol.values import Map

METERS = ("life", "fullness", "stamina")


def age(hours: int) -> str:
    return f"{hours // 24} d {hours % 24} h" if hours >= 24 else f"{hours} h"


def time_left(sleep: Map) -> str:
    return "{}:{:02}".format(*divmod(sleep["left_s"], 60))


def alarm(pet: Map) -> str:
    """The sleep warning, or nothing."""
    sleep = pet["sleep"]
    return f"WAKE {pet['name']} NOW! {time_left(sleep)} left" if sleep and sleep["warning"] else ""


def diary_lines(entries: list[Map]) -> list[str]:
    return [f"{age(entry['age_h'])}: {entry['text']}" for entry in entries]


def news(pet: Map, seat: int | None) -> list[str]:
    """What has happened since this seat last acted, ending with a summary."""
    if seat is None:
        return []
    missed = pet["meanwhile"][seat]
    entries = pet["diary"][-missed["unread"] :] if missed["unread"] else []
    return [line for line in (*diary_lines(entries), missed["text"]) if line]
