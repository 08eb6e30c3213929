"""Making bots ready to run: each is unpacked and built once, in a temporary folder."""

import shutil
import tempfile
from pathlib import Path
from typing import Self

import attrs

from highwater.runner.archives import check_size, unzip
from highwater.runner.faults import BotFailed, Fault
from highwater.runner.launching import Launch
from highwater.runner.sources import Source, bot_name, find_source
from highwater.runner.supervised import ProcessLimits, Supervised
from highwater_protocol.errors import Refusal

BUILD_S = 120
_BUILD_LIMITS = ProcessLimits(memory_mib=2048)


@attrs.frozen
class Prepared:
    """It can be sent to another process, and is good until its workspace closes."""

    name: str
    found: Source | Fault

    def source(self) -> Source:
        if isinstance(self.found, Fault):
            raise BotFailed(self.found)
        return self.found


class Workspace:
    def __init__(self) -> None:
        self._root: tempfile.TemporaryDirectory[str] | None = None

    def prepare(self, path: Path) -> Prepared:
        """A bot that cannot be made ready gets a fault, with which it forfeits its games."""
        found: Source | Fault
        try:
            found = self._source(path)
        except BotFailed as failure:
            found = failure.fault
        except Refusal as refusal:
            found = Fault("import", f"could not be read: {refusal.message}")
        except OSError as error:
            found = Fault("import", f"could not be read: {error.strerror or error}")
        return Prepared(bot_name(path), found)

    def close(self) -> None:
        if self._root is not None:
            self._root.cleanup()
            self._root = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _source(self, path: Path) -> Source:
        if is_zip := path.suffix.lower() == ".zip" and not path.is_dir():
            unzip(path, unpacked := self._new_folder())
        source = find_source(unpacked if is_zip else path)
        if source.build and not is_zip:
            _copy(source.folder, copy := self._new_folder())
            source = attrs.evolve(source, folder=copy)
        if source.build:
            _build(source)
        return source

    def _new_folder(self) -> Path:
        self._root = self._root or tempfile.TemporaryDirectory(
            prefix="highwater-bots-", ignore_cleanup_errors=True
        )
        return Path(tempfile.mkdtemp(dir=self._root.name))


def _copy(folder: Path, copy: Path) -> None:
    files, size = 0, 0

    def copy_file(source: str, target: str) -> None:
        nonlocal files, size
        check_size(files := files + 1, size := size + Path(source).stat().st_size)
        shutil.copy2(source, target)

    left_out = shutil.ignore_patterns(".git", ".venv")
    shutil.copytree(folder, copy, True, left_out, copy_file, dirs_exist_ok=True)
    copy.chmod(0o700)  # the original may be read-only


def _build(source: Source) -> None:
    process = Supervised(Launch(source.folder, command=source.build), _BUILD_LIMITS)
    try:
        fault = process.run_to_end(BUILD_S, f"took more than {BUILD_S} s")
    finally:
        process.close()
    if fault:
        message = f"could not be built: {source.build[-1]} {fault.message}"
        raise BotFailed(Fault("import", message, output=process.last_printed()))
