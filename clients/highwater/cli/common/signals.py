"""Stopping a command as tidily for SIGTERM as for Ctrl-C."""

import signal
import threading


def interrupt_on_sigterm() -> None:
    """Unwind the command as Ctrl-C does, through the handler of `asyncio.run` if that has one."""

    def interrupt(number: int, _: object) -> None:
        # Not `raise_signal`: a script's `&` starts a program with SIGINT ignored.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(number, None)

    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, interrupt)
