"""The process that bots' processes are forked from. It never runs a bot's code itself.

Each bot is the child of a supervisor, which tells the runner its id and then its exit status,
and which kills it if the runner goes away.
"""

import contextlib
import gc
import os
import signal
import socket
import struct
import threading
from pathlib import Path
from typing import NoReturn

from highwater.runner.child import serve
from highwater_protocol.codec import unpack

NUMBER = struct.Struct("i")
FOURTH_DESCRIPTOR = 3

_MAX_REQUEST_BYTES = 128 * 1024


def _fork_on_request() -> None:
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that supervisors leave no zombies
    gc.freeze()  # or a fork's first collection would copy every page
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, _MAX_REQUEST_BYTES, 5)
        if not request:
            return
        if os.fork() == 0:
            try:
                requests.close()
                runner = socket.socket(fileno=descriptors.pop(3))
                _supervise(list(map(os.fsdecode, unpack(request))), descriptors, runner)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _supervise(words: list[str], pipes: list[int], runner: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if (pid := os.fork()) == 0:
        runner.close()
        _become_bot(words, pipes)
    with contextlib.suppress(OSError):
        os.setpgid(pid, pid)  # here too, so that the group exists before anyone learns of it
    for pipe in pipes:
        os.close(pipe)

    def kill_group() -> None:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)

    def follow_runner() -> None:
        with contextlib.suppress(OSError):
            runner.recv(1)
        kill_group()

    with contextlib.suppress(OSError):
        runner.sendall(NUMBER.pack(pid))
    threading.Thread(target=follow_runner, daemon=True).start()
    _, status = os.waitpid(pid, 0)
    kill_group()  # whatever the bot started would hold its pipes open
    runner.sendall(NUMBER.pack(os.waitstatus_to_exitcode(status)))


def _become_bot(words: list[str], pipes: list[int]) -> NoReturn:
    """`pipes` are its three standard streams, and perhaps the keyboard or a sandbox's filter."""
    folder, file, started_in, *command = words
    os.setpgid(0, 0)
    for number, pipe in enumerate(pipes[:3]):
        os.fchmod(pipe, 0o666)  # a sandbox may change user, and then open /dev/stdin by name
        os.dup2(pipe, number)
        os.close(pipe)
    try:
        os.chdir(folder)
        if command:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            for pipe in pipes[3:]:
                os.dup2(pipe, FOURTH_DESCRIPTOR)
                os.close(pipe)
            os.execv(command[0], command)
        serve(Path(file), Path(started_in) if started_in else None, next(iter(pipes[3:]), None))
    except OSError as error:
        os.write(2, f"cannot start it: {error}\n".encode(errors="replace"))
    finally:
        os._exit(1)


if __name__ == "__main__":
    _fork_on_request()
