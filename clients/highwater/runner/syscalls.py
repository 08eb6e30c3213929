"""The system calls that a sandboxed bot is refused, compiled to a seccomp filter by libseccomp."""

import contextlib
import ctypes
import errno
import functools
import os
import socket
import tempfile
from collections.abc import Iterator

_REFUSED = {
    errno.EPERM: (
        # A bot is paused and killed as one process group, so none of it may leave the group.
        "setsid setpgid "
        # In a user namespace of its own it could mount file systems of any size.
        "unshare setns "
        # It keeps to the cores that it was given.
        "sched_setaffinity "
        # The user's keys are in no namespace, and the rest is kernel code that no bot needs.
        "add_key keyctl request_key bpf perf_event_open userfaultfd syslog "
        "ptrace process_vm_readv process_vm_writev pidfd_getfd"
    ),
    # Libraries take this answer for an old kernel, and use another call.
    errno.ENOSYS: (
        # A filter cannot see what these are asked to do.
        "clone3 io_uring_setup "
        # These hold memory that counts towards no process.
        "memfd_create memfd_secret shmget msgget semget mq_open "
        # A timer could send SIGCONT to a paused bot.
        "timer_create"
    ),
}
_CLONE_NEWUSER = 0x1000_0000

# From seccomp.h.
_ALLOW, _FAIL_WITH = 0x7FFF_0000, 0x0005_0000
_GREATER, _MASKED_EQUAL = 6, 7


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


@contextlib.contextmanager
def open_filter() -> Iterator[int]:
    """A descriptor to read the filter from. Raises `OSError` if libseccomp is missing."""
    program = _compiled()
    readable, writable = os.pipe()
    with os.fdopen(readable, "rb"):
        with os.fdopen(writable, "wb") as pipe:
            pipe.write(program)
        yield readable


@functools.cache
def _compiled() -> bytes:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))

    def check(status: int) -> None:
        if status < 0:
            raise OSError(-status, f"libseccomp failed: {os.strerror(-status)}")

    def refuse(name: str, error: int, *only_if: _Comparison) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        check(library.seccomp_rule_add(rules, _FAIL_WITH | error, number, len(only_if), *only_if))

    try:
        for error, names in _REFUSED.items():
            for name in names.split():
                refuse(name, error)
        refuse("clone", errno.EPERM, _Comparison(0, _MASKED_EQUAL, _CLONE_NEWUSER, _CLONE_NEWUSER))
        # Some later families, such as a virtual machine's link to its host, ignore namespaces.
        refuse("socket", errno.EAFNOSUPPORT, _Comparison(0, _GREATER, socket.AF_INET6))
        with tempfile.TemporaryFile() as file:
            check(library.seccomp_export_bpf(rules, file.fileno()))
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(rules)
