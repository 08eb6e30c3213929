"""What a Python bot finds around it: as under `python bot.py`, in the bot's own folder."""

import contextlib
import importlib.machinery
import importlib.util
import sys
import threading
import types
from collections.abc import Iterator, Sequence
from pathlib import Path

from highwater.runner.loading import defines_move
from highwater.runner.start_folder import falling_back_on

_FIRST_RELEASE_NAME = "highwater_bot_1"
"""What every bot's module was called. Pickles from then name it."""

_one_at_a_time = threading.RLock()


class Surroundings:
    """A bot's own process enters them for good. Bots that share one take turns."""

    def __init__(self, file: Path, started_in: Path | None) -> None:
        """`started_in` is for a bot that was named as a file, and may have rivals beside it."""
        self._file, self._started_in = file, started_in
        self._folder = self._working_folder = file.parent
        self._path = [*sys.path, str(self._folder)]
        self._own_names = self._names_beside()
        # A file may well be called random.py, and import the real one.
        name = file.stem if file.stem in self._own_names else _FIRST_RELEASE_NAME
        if is_package := file.name == "__init__.py":
            name = self._package_name()
        # Its name is not __main__, or its training code would run. Pickles look for it there.
        self.module = types.ModuleType(name)
        self.module.__file__ = str(file)
        if is_package:
            self.module.__package__, self.module.__path__ = name, [str(self._folder)]
        self._modules = dict.fromkeys((name, _FIRST_RELEASE_NAME, "__main__"), self.module)
        self._own_names |= self._modules.keys()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with _one_at_a_time, contextlib.chdir(self._working_folder):
            outer = sys.path, sys.argv, self._swap_modules(self._modules)
            sys.path, sys.argv = self._path, [str(self._file)]
            sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)
            try:
                with falling_back_on(self._started_in):
                    yield
            finally:
                sys.meta_path.remove(self)
                self._path, self._working_folder = sys.path, Path.cwd()
                sys.path, sys.argv = outer[:2]
                self._modules = self._swap_modules(outer[2])

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        """A helper comes before an installed module. A rival bot comes after, by `sys.path`."""
        if path is not None or name.startswith("highwater"):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, [str(self._folder)])
        if spec is None or spec.origin is None or spec.origin == str(self._file):
            return None
        return None if self._started_in and defines_move(Path(spec.origin)) else spec

    def _package_name(self) -> str:
        """The folder's, so that it can import itself by name, unless that would hide a module."""
        name = self._folder.name
        if not name.isidentifier() or name in self._own_names or name in sys.modules:
            return _FIRST_RELEASE_NAME
        return _FIRST_RELEASE_NAME if importlib.util.find_spec(name) else name

    def _names_beside(self) -> set[str]:
        """The top-level modules that are this bot's own, and that no other may see."""
        names = {each.name.partition(".")[0] for each in self._folder.iterdir()}
        return {name for name in names if name.isidentifier() and self._is_own(name)}

    def _is_own(self, name: str) -> bool:
        if name in sys.builtin_module_names or name.startswith("highwater"):
            return False
        if (loaded := sys.modules.get(name)) is None:
            if name in sys.stdlib_module_names or name == self._file.stem:
                is_installed = importlib.machinery.PathFinder.find_spec(name, self._elsewhere())
                return not is_installed or self.find_spec(name) is not None
            return True
        # A helper that the calling program has imported stays shared: it may have set it up.
        origin = getattr(loaded, "__file__", None)
        if name == self._file.stem and origin == str(self._file):
            return True
        if (spec := self.find_spec(name)) is None:
            return False
        return origin is None or Path(origin).resolve() != Path(spec.origin or "").resolve()

    def _elsewhere(self) -> list[str]:
        return [entry for entry in sys.path if Path(entry).resolve() != self._folder.resolve()]

    def _swap_modules(self, modules: dict[str, types.ModuleType]) -> dict[str, types.ModuleType]:
        own = self._own_names
        taken = [name for name in list(sys.modules) if name.partition(".")[0] in own]
        removed = {name: sys.modules.pop(name) for name in taken}
        sys.modules.update(modules)
        return removed
