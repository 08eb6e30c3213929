"""What may be done in a room besides playing. The engine enforces it, and clients show it."""

from highwater_games.engine.progress import Progress
from highwater_games.engine.setup import RoomSetup
from highwater_protocol.messages import Choices


def why_not_abort(setup: RoomSetup, progress: Progress) -> str | None:
    """For a game that is being played."""
    if setup.event is not None:
        return "a rated or tournament game cannot be aborted"
    if setup.needed_seats < 2 or setup.owned:
        return "only a game against others can be aborted"
    if progress.left or not yet_to_move(setup, progress):
        return "this game is under way, so it can no longer be aborted"
    return None


def yet_to_move(setup: RoomSetup, progress: Progress) -> list[int]:
    if progress.clock is not None:
        return progress.clock.yet_to_move
    players = enumerate(progress.seats[: setup.needed_seats])
    return [number for number, seat in players if seat and not seat.last_seq]


def is_rematch_agreed(setup: RoomSetup, progress: Progress) -> bool:
    players = progress.seats[: setup.needed_seats]
    return all(seat and (seat.wants_rematch or seat.house_bot) for seat in players)


def everyones(setup: RoomSetup, progress: Progress) -> Choices:
    seats = [for_seat(setup, progress, seat) for seat in range(len(progress.seats))]
    is_open = progress.status != "finished" and None in progress.seats
    return Choices(seats, _for_host(setup, progress), ["sit"] if is_open else [])


def for_seat(setup: RoomSetup, progress: Progress, number: int) -> list[str]:
    if progress.seats[number] is None:
        return []
    is_guest = number >= setup.needed_seats
    if progress.status == "finished":
        return [] if is_guest else _after_the_game(setup, progress, number)
    if progress.status == "waiting" or is_guest:
        return ["leave"]
    choices = ["pause"] if setup.timing == "real-time" else []
    if why_not_abort(setup, progress) is None:
        choices.append("abort")
    if not (number in progress.left or (setup.owned and number == 0)):
        choices.append("resign")
    return choices


def _for_host(setup: RoomSetup, progress: Progress) -> list[str]:
    if progress.status == "waiting":
        return ["close", "seat_bot"] if setup.timing == "turns" else ["close"]
    if progress.status == "finished":
        return [] if progress.seats or progress.next else ["rematch", "same_seed"]
    if setup.timing == "simulation":
        return ["pause", "step", "speed"]
    return ["pause"] if setup.timing == "real-time" else []


def _after_the_game(setup: RoomSetup, progress: Progress, number: int) -> list[str]:
    """No rematch is offered where one player could never agree to it, or has a game to go on to."""
    players = progress.seats[: setup.needed_seats]
    was_removed = progress.result is not None and progress.result["reason"] == "removed"
    if setup.owned or setup.event or setup.no_rematch or progress.next:
        return []
    if was_removed or not all(players):
        return []
    asked = [bool(seat and seat.wants_rematch) for seat in players]
    if is_rematch_agreed(setup, progress):
        return ["rematch"]  # to try again, if the new room could not be made
    if any(asked):
        return ["withdraw_rematch"] if asked[number] else ["accept_rematch", "decline_rematch"]
    return ["rematch"] if setup.day else ["rematch", "same_seed"]
