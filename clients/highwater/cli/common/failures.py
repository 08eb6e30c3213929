"""Which exit status a refusal gives: 2 if the command was misused, and 1 if it failed."""

import contextlib
from collections.abc import Iterator

import click

from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import printable

_BOARD_FIELDS = ("board", "options.board", 'unknown field "board.')


def as_error(refusal: Refusal) -> click.ClickException:
    """A bad request comes from the arguments, whether it is refused here or by a server."""
    is_misuse = refusal.code == Code.BAD_REQUEST and not blames_board(refusal)
    return (click.UsageError if is_misuse else click.ClickException)(printable(refusal.message))


def blames_board(refusal: Refusal) -> bool:
    """A board file travels as an option, but a fault in it is the file's."""
    return refusal.message.startswith(_BOARD_FIELDS)


@contextlib.contextmanager
def arguments_not_at_fault() -> Iterator[None]:
    """For work on files, whose faults are bad requests too."""
    try:
        yield
    except Refusal as refusal:
        raise click.ClickException(printable(refusal.message)) from None
