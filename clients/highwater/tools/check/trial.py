"""One game in the real engine, checked before and after every input."""

import copy
from typing import Any

from highwater.tools.check.flaws import Flaw, require_same, sent
from highwater.tools.check.positions import check_position, shown, stored
from highwater_games import SILENT, IllegalAction, Report, SeatView
from highwater_games.engine.diffs import Differ
from highwater_games.engine.inputs import Act, Age, Input
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import complete_state
from highwater_games.engine.visibility import diff_for, state_for
from highwater_games.running import AnyGame, start, thaw
from highwater_protocol.codec import pack, unpack
from highwater_protocol.ops import BadOp, apply_ops
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map, quoted


class Trial:
    """Its methods raise `Flaw`."""

    def __init__(self, kind: type[AnyGame], options: Map, seed: int | str) -> None:
        self.kind, self.options, self.seed = kind, options, seed
        self.engine = engine = Engine.offline(start(kind, options, seed), seed)
        self.now = 0
        self.inputs: list[tuple[Input, int]] = []
        self.events: list[Map] = []
        """Those of the last input."""
        self._look()
        self.history: list[Map] = [self.hooks | self._stored | {"events": []}]
        """The opening, and then the position after each input."""
        self._differ = Differ(engine)
        viewers: list[Viewer] = [None]
        if engine.setup.per_seat:
            viewers += ["all", *range(engine.setup.needed_seats)]
        state = pack(complete_state(engine))
        self._mirrors = {viewer: state_for(unpack(state), viewer) for viewer in viewers}

    @property
    def is_over(self) -> bool:
        return self.engine.progress.result is not None

    @property
    def dump(self) -> Any:
        return self._stored["dump"]

    def seen_by(self, seat: int) -> SeatView:
        hooks, options = self.hooks, self.engine.setup.options
        private = hooks["private_view"][seat]
        return SeatView(seat, hooks["view"], options, private, hooks["waiting_for"])

    def fork(self, game: AnyGame | None = None) -> Engine:
        """A separate engine in this position, by default around a copy of the game."""
        engine = self.engine
        progress = copy.copy(engine.progress)
        progress.left = progress.left.copy()
        return Engine(engine.setup, progress, game or engine.game.copy())

    def apply(self, change: Input, ms: int = 0) -> None:
        """Raises `IllegalAction` if the game refuses, as it may."""
        loaded, copied = self.fork(self._loaded()), self.fork()
        require_same(self.hooks, shown(loaded), _LOST)
        require_same(self.hooks, shown(copied), _BAD_COPY)
        halves = self.fork() if isinstance(change, Age) else None
        at = self.now + ms
        diff = sent(self._differ.apply(change, at), "A value given to `report`")
        self.inputs.append((change, at))
        self.events = diff.get("events", [])
        self._look()
        self.history.append(self.hooks | self._stored | {"events": self.events})
        self._check_diff(diff)
        for twin, complaint in ((loaded, _LOST), (copied, _BAD_COPY)):
            self._check_twin(twin, change, at, complaint)
        if halves:
            halves.apply(change, self.now + ms // 3, SILENT)
            if halves.progress.result is None:
                halves.apply(change, at, SILENT)
            require_same(self._stored, stored(halves.game), _UNEVEN_AGEING)
        self.now = at

    def refuses(self, seat: int, action: Any) -> bool:
        """Tries an action on a copy. A refusal must leave no trace."""
        game, report = self.engine.game.copy(), Report()
        before = stored(game)
        try:
            game.act(seat, copy.deepcopy(action), report)
        except IllegalAction:
            complaint = f"`act` refused {quoted(action)} only after it had changed the game."
            require_same(before, stored(game), complaint)
            if report.ops or report.events:
                raise Flaw(f"`act` refused {quoted(action)} after using `report`.") from None
            return True
        except Exception as error:
            error.args = (f"{error} (for the action {quoted(action)}; raise IllegalAction)",)
            raise
        self.require_untouched()
        return False

    def require_untouched(self) -> None:
        """Call after playing in a copy."""
        require_same(self._stored, stored(self.engine.game), _SHARED_COPY)

    def _look(self) -> None:
        self._stored = stored(self.engine.game)
        self.hooks = shown(self.engine)
        check_position(self.engine, self.hooks)
        require_same(self._stored, stored(self.engine.game), _CHANGED_BY_LOOKING)

    def _loaded(self) -> AnyGame:
        frozen = unpack(pack(self._stored))
        options = sent(self.engine.setup.options, "The options")
        return thaw(self.kind, options, frozen | {"position": frozen["dump"]})

    def _check_diff(self, diff: Map) -> None:
        state, packed = unpack(pack(complete_state(self.engine))), pack(diff)
        for viewer, mirror in self._mirrors.items():
            try:
                apply_ops(mirror, diff_for(unpack(packed), viewer)["ops"])
            except BadOp as error:
                raise Flaw(f"A path given to `report.set` is not in the view: {error}.") from None
            require_same(state_for(state, viewer), mirror, _BAD_DIFF)

    def _check_twin(self, twin: Engine, change: Input, at: int, complaint: str) -> None:
        report = Report()
        try:
            twin.apply(copy.deepcopy(change) if isinstance(change, Act) else change, at, report)
        except IllegalAction as error:
            raise Flaw(f"{complaint} It refused a legal action: {error.message}") from None
        found = shown(twin) | stored(twin.game) | {"events": unpack(pack(report.events))}
        require_same(self.history[-1], found, complaint)


_LOST = (
    "After `dump` and `load` the game is not the same, so a restart would change it. "
    "Dump all that play depends on, and take all chance from `self.rng`."
)
_BAD_COPY = "The game that `copy` makes does not play as the original does."
_SHARED_COPY = "A move in the game that `copy` makes also changed the original."
_UNEVEN_AGEING = "`age` gives another game when the same time passes in two parts."
_CHANGED_BY_LOOKING = "A hook that only reads, such as `view` or `legal`, changed the game."
_BAD_DIFF = (
    "Viewers end up with the wrong state. With `reports_changes`, call `report.set` for every "
    "change to the view, and without it, for none."
)
