"""The house bots of the capture game."""

from collections.abc import Iterable

from highwater_games import Turn
from highwater_games.pacman.capture.board import Board, Pos, pos_of
from highwater_games.pacman.capture.tours import Tours
from highwater_games.pacman.capture.tracking import FAR, Tracker, links_of, steps_from

_HORIZON, _ESCAPE_HORIZON = 4, 6
"""The steps for which a way in, and then out, must keep ahead of the ghosts. Later they move."""
_CHASE, _POUNCE = 3, 10
"""The steps that a ghost goes out of its way for any invader, and for a cornered one."""
_CORNER = 8
"""An invader with no more cells than this to flee to is cornered."""


def greedy(turn: Turn) -> str:
    """Both characters go for the nearest food, round any ghost in sight."""
    path = turn.path_to(turn.targets, avoid=turn.threats)
    return path[0] if path else str(turn.rng.choice(turn.legal))


def expert(turn: Turn) -> str:
    """Catches invaders that come near, and otherwise eats where no ghost can cut it off."""
    view, known = turn.state["game"], turn.state["private"]["positions"]
    board = Board(view["walls"])
    tracker = turn.memory.setdefault("tracker", Tracker(board))
    tracker.update(view, turn.state["private"])
    plan = _Plan(turn, board, list(tracker.possible.values()))
    tours = turn.memory.setdefault("tours", Tours(links_of(board)))
    starts = [pos_of(pos) for pos in known[turn.seat % 2 :: 2]]
    tours.update(starts, plan.food_by_distance(), turn.rng)
    route = tours.routes[view["mover"] // 2][1:]
    step = plan.defend() or plan.attack(route) or plan.retreat()
    return next(action for action, pos in board.moves(plan.me).items() if pos == step)


class _Plan:
    """One turn's choices. Each gives the cell to step to, or None if it does not apply."""

    def __init__(self, turn: Turn, board: Board, opponents: list[set[Pos]]) -> None:
        view, known = turn.state["game"], turn.state["private"]["positions"]
        self._board, self._links, self._rng = board, links_of(board), turn.rng
        self._team, self._opponents = turn.seat % 2, opponents
        self._food = [pos_of(pos) for pos in view["food"][1 - self._team]]
        self._lead: int = view["scores"][self._team] - view["scores"][1 - self._team]
        self.me = pos_of(known[view["mover"]])
        self._from_mate = steps_from(self._links, [pos_of(known[view["mover"] ^ 2])])
        self._from_ghosts = steps_from(self._links, set().union(*opponents))
        self._steps, self._first = self._safe_routes(self.me, 0, _HORIZON)

    def food_by_distance(self) -> list[Pos]:
        """The nearest to either character first."""
        mine, mates = self._steps, self._from_mate
        return sorted(self._food, key=lambda pos: min(mine.get(pos, FAR), mates.get(pos, FAR)))

    def defend(self) -> Pos | None:
        """Go for an invader that is close or cornered. A longer chase only loses time."""
        chases = []
        for cells in self._opponents:
            inside = sorted(pos for pos in cells if self._is_home(pos) and pos in self._steps)
            if len(inside) * 2 > len(cells):
                pos = min(inside, key=self._steps.__getitem__)
                mine, mates = self._steps[pos], self._from_mate.get(pos, FAR)
                if mine <= _CHASE or (mine <= min(mates, _POUNCE) and self._is_cornered(pos)):
                    chases.append((mine, pos))
        return self._first[min(chases)[1]] if chases else None

    def attack(self, route: list[Pos]) -> Pos | None:
        """The next food on its route, or if that is guarded, the nearest that is not."""
        if len(self._food) == 1 and self._lead < 0:
            return None  # eating it would end a game that is not won
        for pos in (*route[:1], *sorted(self._food, key=lambda pos: self._steps.get(pos, FAR))):
            if pos in self._steps and self._can_escape(pos, self._steps[pos]):
                return self._first[pos]
        return None

    def retreat(self) -> Pos:
        """Go home. There, roam the border, so that a ghost that guards it has to keep up."""
        home = [pos for pos in self._steps if self._is_home(pos)]
        if self._is_home(self.me):
            border = [pos for pos in home if not all(map(self._is_home, self._links[pos]))]
            return self._first[self._furthest_from_ghosts(border or home)]
        if home:
            return self._first[home[0]]
        if len(self._steps) > 1:
            return self._first[max(self._steps, key=self._steps.__getitem__)]
        return self._furthest_from_ghosts(self._links[self.me])

    def _furthest_from_ghosts(self, cells: Iterable[Pos]) -> Pos:
        return max(cells, key=lambda pos: self._from_ghosts.get(pos, FAR) + self._rng.random())

    def _is_home(self, pos: Pos) -> bool:
        return self._board.owner(pos) == self._team

    def _is_safe(self, pos: Pos, steps: int) -> bool:
        return self._from_ghosts.get(pos, FAR) > steps or self._is_home(pos)

    def _safe_routes(
        self, start: Pos, taken: int, horizon: int
    ) -> tuple[dict[Pos, int], dict[Pos, Pos]]:
        """The steps to each cell that no ghost can bar the way to, and the first of them."""
        steps, first, queue = {start: taken}, {start: start}, [start]
        for pos in queue:
            further = steps[pos] + 1
            for near in self._links[pos]:
                if near not in steps and (further > horizon or self._is_safe(near, further)):
                    steps[near], first[near] = further, near if pos == start else first[pos]
                    queue.append(near)
        return steps, first

    def _is_cornered(self, invader: Pos) -> bool:
        steps, queue = {invader: 0}, [invader]
        for pos in queue:
            if not self._is_home(pos) or len(queue) > _CORNER:
                return False
            for near in self._links[pos]:
                if near not in steps and self._steps.get(near, FAR) > steps[pos] + 2:
                    steps[near] = steps[pos] + 1
                    queue.append(near)
        return True

    def _can_escape(self, food: Pos, taken: int) -> bool:
        """Whether a way home is left after eating there. The last food needs none."""
        if taken > _ESCAPE_HORIZON or len(self._food) == 1:
            return True
        return any(map(self._is_home, self._safe_routes(food, taken, _ESCAPE_HORIZON)[0]))
