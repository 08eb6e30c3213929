"""Confining a bot or its build with bubblewrap. docs/sandbox.md says what that protects."""

import math
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from highwater.runner.archives import MAX_MIB
from highwater.runner.runtimes import find_runtimes, mounts
from highwater.runner.syscalls import open_filter

FOLDER = Path("/bot")
"""Where a bot finds its files."""
BUILD_SOURCE = Path("/source")
"""Where a build finds them, for copying into its own empty `FOLDER`."""

MAX_PROCESSES = 64
"""Threads count too."""
SCRATCH_MIB = 32

_MAX_OPEN_FILES = 256
_MIB = 1024 * 1024
_STACK_MIB = 8
# Linux distributions give these ids to no user and to no container.
_SPARE_USERS = range(0x7000_0000, 0x7FFE_0000)
_ENVIRONMENT = {"HOME": "/tmp", "TMPDIR": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_LINKS = {
    "/dev/shm": "/tmp",
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}

_TRIAL_S = 60
_TRIAL = """
import highwater.runner.child, os, resource
resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
try:
    os.fork() or os._exit(0)
except BlockingIOError:
    os._exit(0)
exit("the limit on processes does not hold for this user")
"""


@attrs.frozen
class Sandbox:
    hidden: tuple[Path, ...] = ()
    """What no bot may see, even if it lies inside a runtime's folder or another bot's."""


@attrs.frozen
class Confinement:
    """The sandbox of one process."""

    sandbox: Sandbox
    memory_mib: float
    is_build: bool = False

    def around(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str], seccomp: int
    ) -> tuple[str, ...]:
        """The command that runs `command` in it. `seccomp` is a descriptor from `open_filter`."""
        if (bubblewrap := shutil.which("bwrap")) is None:
            raise OSError("bubblewrap is not installed")
        variables = _ENVIRONMENT | find_runtimes().environment | dict(environment)
        user, becoming_user = _user()
        return (
            # Not --clearenv, which leaves the variables readable in bubblewrap's own process.
            *("/usr/bin/env", "-i", *map("=".join, variables.items())),
            *(bubblewrap, "--die-with-parent", "--seccomp", str(seccomp), *user),
            *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-cgroup-try"),
            *("--unshare-uts", "--hostname", "sandbox"),
            *self._file_system(folder),
            *("--", *becoming_user, *self._limits(), *command),
        )

    def _file_system(self, folder: Path) -> list[str]:
        def writable(place: Path | str, mib: int) -> tuple[str, ...]:
            return ("--perms", "0777", "--size", str(mib * _MIB), "--tmpfs", str(place))

        # /tmp comes first, since a runtime may be mounted inside it.
        arguments = [*writable("/tmp", MAX_MIB if self.is_build else SCRATCH_MIB)]
        arguments += [*mounts(self.sandbox.hidden), "--proc", "/proc", "--dir", "/dev"]
        for device in _DEVICES:
            arguments += ["--dev-bind", device, device]
        for link, target in _LINKS.items():
            arguments += ["--symlink", target, link]
        if self.is_build:
            arguments += ["--ro-bind", str(folder), str(BUILD_SOURCE), *writable(FOLDER, MAX_MIB)]
        else:
            arguments += ["--ro-bind", str(folder), str(FOLDER)]
        return [*arguments, "--remount-ro", "/", "--chdir", str(FOLDER)]

    def _limits(self) -> list[str]:
        limits = [f"--nproc={MAX_PROCESSES}", f"--nofile={_MAX_OPEN_FILES}", "--core=0"]
        if math.isfinite(self.memory_mib):
            # The runner measures what is in use. This bounds a process between two measurements,
            # with room for what it reserves and never touches, such as its threads' stacks.
            most_mib = 2 * self.memory_mib + MAX_PROCESSES * _STACK_MIB
            limits.append(f"--data={int(most_mib * _MIB)}")
        # If the machine runs out of memory all the same, Linux kills a bot first.
        return ["prlimit", *limits, "choom", "-n", "1000", "--"]


def why_no_sandbox() -> str | None:
    """None if bots can be sandboxed here, which is found by trying. Otherwise, what to do."""
    if sys.platform != "linux":
        return "The sandbox needs Linux. Use a Linux machine, a virtual one, or WSL 2."
    if shutil.which("bwrap") is None:
        return "The sandbox needs bubblewrap. On Debian or Ubuntu: sudo apt install bubblewrap"
    try:
        with tempfile.TemporaryDirectory() as folder, open_filter() as seccomp:
            Path(folder).chmod(0o755)
            python = (sys.executable, "-c", _TRIAL)
            command = Confinement(Sandbox(), 1024).around(python, Path(folder), {}, seccomp)
            trial = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                pass_fds=[seccomp],
                timeout=_TRIAL_S,
            )
    except subprocess.TimeoutExpired:
        return f"The sandbox did not start within {_TRIAL_S} s. Try again on a less busy machine."
    except OSError as error:
        return f"The sandbox cannot start ({error}). It needs the package libseccomp2."
    if trial.returncode == 0:
        return None
    said = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"The sandbox cannot start ({said or f'status {trial.returncode}'}). {_advice(said)}"


def _advice(said: str) -> str:
    if "Unknown option" in said:
        return "Install bubblewrap 0.7 or later."
    if said.startswith("bwrap:"):
        return (
            "It must be allowed to create namespaces, which Docker and Ubuntu's AppArmor forbid"
            " unless told otherwise. docs/sandbox.md says how to allow it."
        )
    return "Python and Highwater must be readable by every user. See docs/sandbox.md."


def _user() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """bubblewrap's arguments, and a command to go inside, that leave a bot with no privileges.

    Linux counts processes for each user in each user namespace, and never limits root's. So an
    ordinary user's bot gets a namespace of its own, and root's bot a user of its own.
    """
    is_machines_root = os.getuid() == 0 and _maps_every_user()
    if not is_machines_root:
        return ("--unshare-user", "--cap-drop", "ALL"), ()
    user = secrets.choice(_SPARE_USERS)
    return (
        ("--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"),
        ("setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--inh-caps=-all"),
    )


def _maps_every_user() -> bool:
    """False in a rootless container, whose root is an ordinary user of the machine."""
    users = Path("/proc/self/uid_map")
    return not users.exists() or users.read_text().split() == ["0", "0", str(2**32 - 1)]
