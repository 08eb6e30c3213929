"""Reading a room's state, whatever its game."""

from highwater_protocol.values import Map


def waiting_in(state: Map) -> list[int]:
    """The seats that must act. Only a game with a state for each seat lists them."""
    turn = state.get("turn")
    waiting: list[int] = state.get("waiting", [] if turn is None else [turn])
    return waiting


def may_act(state: Map, seat: int | None) -> bool:
    """In a game that waits for nobody, every seat may."""
    if seat is None or state["status"] != "playing" or seat in state.get("left", ()):
        return False
    waiting = waiting_in(state)
    return not waiting or seat in waiting
