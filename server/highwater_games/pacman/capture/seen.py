"""Reading what one seat is shown."""

from highwater_games import Grid, SeatView
from highwater_games.pacman.capture.board import LETTERS, WALL, Board, pos_of
from highwater_protocol.values import Map

_IS_OPEN = bytes(code != ord(WALL) for code in range(256))


def moves_made(view: Map) -> int:
    made: int = (view["round"] - 1) * 4 + view["mover"]
    return made


def character_of(seen: SeatView, seat: int) -> int:
    """The character that a seat moves now, or will move next."""
    mover: int = seen.view["mover"]
    return seat if seen.options["seats"] == 4 else (mover + (seat - mover) % 2) % 4


def grid_of(seen: SeatView) -> Grid:
    """Its targets are the other team's food, and its threats the ghosts that are in sight."""
    board, known, other = Board(seen.view["walls"]), seen.private["characters"], 1 - seen.seat % 2
    sighted = [each["pos"] for each in known[other::2] if each["exact"]]
    return Grid(
        "".join(board.walls).encode().translate(_IS_OPEN),
        board.cols,
        [known[character_of(seen, seat)]["pos"] for seat in range(seen.options["seats"])],
        threats=[pos for pos in sighted if board.owner(pos) == other],
        targets=lambda: [pos_of(pos) for pos in seen.view["food"][other]],
        drawing=lambda: drawing_of(seen.view, [each["pos"] for each in known]),
    )


def drawing_of(view: Map, positions: list[list[int]]) -> str:
    """A Pelita layout."""
    cells = [list(line) for line in view["walls"]]
    for row, col in view["food"][0] + view["food"][1]:
        cells[row][col] = "."
    for letter, (row, col) in zip(LETTERS, positions, strict=True):
        cells[row][col] = letter
    return "".join("".join(line) + "\n" for line in cells)
