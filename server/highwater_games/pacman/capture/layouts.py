"""Making any Pac-Man board file fit for two teams."""

from highwater_games import bad_request
from highwater_games.pacman.capture.board import (
    CHARACTERS,
    LETTERS,
    TEAMS,
    WALL,
    Board,
    Opening,
    Pos,
)
from highwater_games.pacman.cells import MAX_SIDE, OBSTACLE, UNVISITED, rows_of
from highwater_games.pacman.forms import BERKELEY, PELITA
from highwater_games.pacman.layout import Layout, counted
from highwater_games.pacman.reader import read_drawing

_PELITA_CHARACTERS = {symbol: at for row in (LETTERS, "0123") for at, symbol in enumerate(row)}


def read_opening(text: str) -> Opening:
    layout, form, marked = read_drawing(text)
    layout.drop_power_tiles()
    board, margin = _framed(layout)
    warnings = layout.warnings

    def place(cell: int) -> Pos:
        return cell // layout.cols + margin, cell % layout.cols + margin

    food = [place(cell) for cell, code in enumerate(layout.cells) if code == UNVISITED]
    _check_halves(board, food)
    if board.cols % 2:
        warnings.append("The board's width is odd, so Red's half has one column more.")

    given: dict[int, Pos] = {}
    for symbol, cell in sorted(marked):
        if form is PELITA:
            given.setdefault(_PELITA_CHARACTERS[symbol], place(cell))
        elif form is BERKELEY and symbol.isdigit():  # there, a start belongs to the half it is in
            team = board.owner(place(cell))
            given.setdefault(team + 2 if team in given else team, place(cell))
    if spare := len(marked) - len(given):
        warnings.append(f"Dropped {counted(spare, 'start')}: each team has two, in its own half.")
    starts = [given.get(character, pos) for character, pos in enumerate(board.respawns())]
    for character, pos in enumerate(starts):
        if character not in given:
            warnings.append(f"Placed {CHARACTERS[character]} at {list(pos)}.")
    food = [pos for pos in food if pos not in starts]
    _check_halves(board, food)
    if cut_off := len(set(food) - _reached(board, starts)):
        warnings.append(f"Nobody can reach {cut_off} of the food.")
    return Opening(board, food, starts, warnings)


def _framed(layout: Layout) -> tuple[Board, int]:
    """The board, and the width of the frame that it was given."""
    codes = rows_of(layout.cells, layout.cols)
    lines = ["".join(WALL if code == OBSTACLE else " " for code in row) for row in codes]
    if set(lines[0] + lines[-1] + "".join(line[0] + line[-1] for line in lines)) == {WALL}:
        return Board(lines), 0
    if max(layout.rows, layout.cols) + 2 > MAX_SIDE:
        raise bad_request(f"board: with a wall round it, a side would be over {MAX_SIDE}")
    layout.warnings.append("Put a wall round the board: this game has no tunnels.")
    edge = WALL * (layout.cols + 2)
    return Board([edge, *(WALL + line + WALL for line in lines), edge]), 1


def _check_halves(board: Board, food: list[Pos]) -> None:
    for team, side in enumerate(("left", "right")):
        if not any(board.owner(pos) == team for pos in food):
            raise bad_request(f"board: the {side} half has no food, and each half needs some")
        if len(board.half(team)) < 2:
            raise bad_request(f"board: the {side} half has no room for {TEAMS[team]}'s characters")


def _reached(board: Board, starts: list[Pos]) -> set[Pos]:
    reached, queue = set(starts), starts.copy()
    for pos in queue:
        fresh = set(board.moves(pos).values()) - reached
        reached |= fresh
        queue += fresh
    return reached
