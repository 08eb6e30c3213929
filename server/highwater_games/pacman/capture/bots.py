"""The house bots of the capture game."""

from collections.abc import Iterable

from highwater_games.botkit.turn import Turn
from highwater_games.pacman.capture.board import Board, Pos, pos_of
from highwater_games.pacman.capture.tracking import Tracker, links_of, steps_from

_FAR = 10_000
_HORIZON = 7
"""The steps for which a route must keep ahead of the ghosts. Further on, they will have moved."""
_CHASE = 7
"""The steps that a ghost goes out of its way for an invader."""
_SHARING = 8
"""How much further away food seems if the team-mate is nearer to it."""


def greedy(turn: Turn) -> str:
    """Both characters go for the nearest food, round any ghost in sight."""
    path = turn.path_to(turn.targets, avoid=turn.threats)
    return path[0] if path else str(turn.rng.choice(turn.legal))


def expert(turn: Turn) -> str:
    """Catches invaders that come near, and otherwise eats where no ghost can cut it off."""
    view, known = turn.state["game"], turn.state["private"]["characters"]
    board = Board(view["walls"])
    tracker = turn.memory.setdefault("tracker", Tracker(board))
    tracker.update(view, known)
    plan = _Plan(turn, board, list(tracker.possible.values()))
    step = plan.defend() or plan.attack() or plan.retreat()
    return next(action for action, pos in board.moves(plan.me).items() if pos == step)


class _Plan:
    """One turn's choices. Each gives the cell to step to, or None if it does not apply."""

    def __init__(self, turn: Turn, board: Board, opponents: list[set[Pos]]) -> None:
        view, known = turn.state["game"], turn.state["private"]["characters"]
        self._board, self._links, self._rng = board, links_of(board), turn.rng
        self._team, self._opponents = turn.seat % 2, opponents
        self._food = [pos_of(pos) for pos in view["food"][1 - self._team]]
        self._is_ahead = view["scores"][self._team] > view["scores"][1 - self._team]
        self.me = pos_of(known[view["mover"]]["pos"])
        self._from_mate = steps_from(self._links, [pos_of(known[view["mover"] ^ 2]["pos"])])
        self._from_ghosts = steps_from(self._links, set().union(*opponents))
        self._steps, self._first = self._safe_routes(self.me, 0)

    def defend(self) -> Pos | None:
        """The nearer of the two goes for an invader, and both do if both are close."""
        chases = []
        for cells in self._opponents:
            inside = sorted(pos for pos in cells if self._is_home(pos) and pos in self._steps)
            if len(inside) * 2 > len(cells):
                pos = min(inside, key=self._steps.__getitem__)
                mine, mates = self._steps[pos], self._from_mate.get(pos, _FAR)
                if mine <= 2 or (mine <= _CHASE and mine <= mates):
                    chases.append((mine, pos))
        return self._first[min(chases)[1]] if chases else None

    def attack(self) -> Pos | None:
        def cost(pos: Pos) -> int:
            steps = self._steps[pos]
            return steps + _SHARING * (self._from_mate.get(pos, _FAR) < steps)

        for pos in sorted((pos for pos in self._food if pos in self._steps), key=cost):
            if self._can_escape(pos, self._steps[pos]):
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
        return max(cells, key=lambda pos: self._from_ghosts.get(pos, _FAR) + self._rng.random())

    def _is_home(self, pos: Pos) -> bool:
        return self._board.owner(pos) == self._team

    def _is_safe(self, pos: Pos, steps: int) -> bool:
        return self._from_ghosts.get(pos, _FAR) > steps or self._is_home(pos)

    def _safe_routes(self, start: Pos, taken: int) -> tuple[dict[Pos, int], dict[Pos, Pos]]:
        """The steps to each cell that no ghost can bar the way to, and the first of them."""
        steps, first, queue = {start: taken}, {start: start}, [start]
        for pos in queue:
            further = steps[pos] + 1
            for near in self._links[pos]:
                if near not in steps and (further > _HORIZON or self._is_safe(near, further)):
                    steps[near], first[near] = further, near if pos == start else first[pos]
                    queue.append(near)
        return steps, first

    def _can_escape(self, food: Pos, taken: int) -> bool:
        """Whether a way home is left after eating there. The last food needs none if it wins."""
        if taken > _HORIZON or (len(self._food) == 1 and self._is_ahead):
            return True
        return any(map(self._is_home, self._safe_routes(food, taken)[0]))
