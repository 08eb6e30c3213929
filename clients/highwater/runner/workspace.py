"""Making bots ready to run: each is unpacked and built once, in a temporary folder."""

import shutil
import tempfile
from pathlib import Path
from typing import Self

import attrs

from highwater.runner.archives import check_size, unzip
from highwater.runner.copies import NOT_COPIED, closing, copy_folder, copy_own_files
from highwater.runner.faults import BotFailed, Fault
from highwater.runner.launching import Launch
from highwater.runner.sandbox import BUILD_SOURCE, Confinement, Sandbox
from highwater.runner.sources import SHELL, Source, bot_name, find_source
from highwater.runner.supervised import ProcessLimits, Supervised
from highwater_protocol.errors import Refusal

BUILD_S = 120
_BUILD_LIMITS = ProcessLimits(memory_mib=2048)
# It says when the files are in place, and waits for its input to end before any of them runs.
_BEFORE_BUILDING = f'cp -RP {BUILD_SOURCE}/. . && echo && {{ read _; exec "$@"; }}'


@attrs.frozen
class Prepared:
    """It can be sent to another process, and is good until its workspace closes."""

    name: str
    found: Source | Fault
    sandbox: Sandbox | None = None

    def source(self) -> Source:
        if isinstance(self.found, Fault):
            raise BotFailed(self.found)
        return self.found


class Workspace:
    def __init__(self, sandbox: Sandbox | None = None) -> None:
        """With a sandbox, each bot is built in it and later plays in it."""
        self._sandbox = sandbox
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
        return Prepared(bot_name(path), found, self._sandbox)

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
        if self._sandbox:
            source = copy_own_files(source, self._new_folder(), self._sandbox.hidden)
            if source.build:
                _build_confined(source, built := self._new_folder(), self._sandbox)
                source = attrs.evolve(source, folder=built)
            return source
        if source.build and not is_zip:
            _copy(source.folder, copy := self._new_folder())
            source = attrs.evolve(source, folder=copy)
        if source.build:
            _finish(Supervised(Launch(source.folder, command=source.build), _BUILD_LIMITS), source)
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

    left_out = shutil.ignore_patterns(*NOT_COPIED)
    shutil.copytree(folder, copy, True, left_out, copy_file, dirs_exist_ok=True)
    copy.chmod(0o700)  # the original may be read-only


def _build_confined(source: Source, built: Path, sandbox: Sandbox) -> None:
    """It writes to a file system of a fixed size, which a descriptor keeps until it is copied."""
    launch = Launch(source.folder, command=(*SHELL, _BEFORE_BUILDING, "sh", *source.build))
    confinement = Confinement(sandbox, _BUILD_LIMITS.memory_mib, is_build=True)
    process = Supervised(launch, _BUILD_LIMITS, confinement=confinement)
    try:
        process.allow(BUILD_S, f"took more than {BUILD_S} s")
        top = process.open_working_folder() if process.replies.readline() else None
    except BaseException:
        process.close()
        raise
    if top is None:
        _finish(process, source)
        raise OSError("its sandbox did not start")
    with closing(top):
        _finish(process, source)
        copy_folder(top, built)


def _finish(process: Supervised, source: Source) -> None:
    try:
        fault = process.run_to_end(BUILD_S, f"took more than {BUILD_S} s")
    finally:
        process.close()
    if fault:
        message = f"could not be built: {source.build[-1]} {fault.message}"
        raise BotFailed(Fault("import", message, output=process.last_printed()))
