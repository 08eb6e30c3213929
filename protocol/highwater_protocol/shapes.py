"""Typed shapes: attrs classes that are read strictly from wire values and written back.

One declaration gives the validation, its error messages and (in `schema`) the JSON Schema.
`wire_types` has the types that a field may have.
"""

import difflib
from typing import Any, TypeVar

import attrs
import cattrs
from cattrs.errors import AttributeValidationNote, IterableValidationNote

from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import Map, quoted
from highwater_protocol.wire_types import WHEN_SET, WrongType, read_shape, shape_writer
from highwater_protocol.wire_types import fields_of as fields_of

T = TypeVar("T")


@attrs.frozen
class Spec:
    """What a field's declaration says beyond its type."""

    doc: str = ""
    between: tuple[float, float] | None = None
    length: tuple[int, int] | None = None
    file: bool = False
    cosmetic: bool = False

    def check(self, _: object, field: "attrs.Attribute[Any]", value: object) -> None:
        if self.between and isinstance(value, int | float):
            low, high = self.between
            if not low <= value <= high:
                raise _OutOfRange(f"{field.name} must be from {low} to {high}, not {value}")
        if self.length and isinstance(value, str | list | tuple | set | frozenset):
            low, high = self.length
            if not low <= len(value) <= high:
                unit = "characters" if isinstance(value, str) else "entries"
                raise _OutOfRange(
                    f"{field.name} must have {low} to {high} {unit}, not {len(value)}"
                )


def spec(
    doc: str,
    *,
    default: Any = attrs.NOTHING,
    between: tuple[float, float] | None = None,
    length: tuple[int, int] | None = None,
    file: bool = False,
    cosmetic: bool = False,
) -> Any:
    """Declare a field.

    `between` bounds a number and `length` a string or list, both inclusively. For a game's
    options, `file` marks a file's text, which rooms do not show, and `cosmetic` a choice that
    does not change the rules.
    """
    declared = Spec(doc, between, length, file, cosmetic)
    validator = declared.check if between or length else None
    return attrs.field(default=default, validator=validator, metadata={Spec: declared})


def spec_of(field: "attrs.Attribute[Any]") -> Spec:
    found: Spec = field.metadata.get(Spec, Spec())
    return found


def read(shape: type[T], value: object, where: str = "") -> T:
    """Build a shape from a peer's value. Unknown fields are refused and types are not coerced."""
    return _read(shape, value, where, strict=True)


def read_known(shape: type[T], value: object) -> T:
    """Like `read`, for what another release wrote, such as a reply or a room's stored options.

    Unknown fields are ignored, and a tuple's length and a map's contents need not fit.
    """
    return _read(shape, value, "", strict=False)


def write(instance: object) -> Map:
    """The wire form of a shape. Fields declared `when_set` are left out at their default."""
    shape: type = type(instance)
    return shape_writer(shape)(instance)


def when_set(doc: str, default: Any = None) -> Any:
    """Declare a field that is written only when it differs from its default."""
    return attrs.field(default=default, metadata={Spec: Spec(doc), WHEN_SET: True})


class _OutOfRange(Refusal):
    """A refusal that begins with its field's name, so that a path can go before it."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_request", message)


def _read(shape: type[T], value: object, where: str, strict: bool) -> T:
    try:
        instance: T = read_shape(shape, value, strict)
    except (cattrs.BaseValidationError, WrongType) as error:
        faults = _explain(error, where)[:3]
        raise bad_request("; ".join(text for _, text in faults), faults[0][0]) from None
    return instance


def _explain(error: BaseException, path: str) -> list[tuple[str | None, str]]:
    """Each fault's field, if it has one, and its sentence."""
    # cattrs keeps errors in the frames that they refer to. That cycle would hold the whole request
    # until a full collection, which enough large requests make long.
    error.__traceback__ = None
    for note in reversed(getattr(error, "__notes__", ())):
        if isinstance(note, AttributeValidationNote):
            path = _join(path, note.name)
        elif isinstance(note, IterableValidationNote):
            path = f"{path}[{quoted(note.index)}]"
    match error:
        case cattrs.BaseValidationError():
            return [line for inner in error.exceptions for line in _explain(inner, path)]
        case cattrs.ForbiddenExtraKeysError():
            names = sorted(error.extra_fields)[:3]
            return [(None, _unknown(name, error.cl, path)) for name in names]
        case KeyError():
            return [(path, f"{path} is required")]
        case _OutOfRange():
            return [(_join(path, error.message.partition(" ")[0]), _join(path, error.message))]
        case WrongType():
            return [(path, f"{path or 'the value'} {error}")]
        case Refusal():
            return [(error.details.get("field"), error.message)]
    raise error


def _unknown(name: str, shape: type, path: str) -> str:
    known = [field.name for field in fields_of(shape)]
    if close := difflib.get_close_matches(name[:64], known, n=1):
        advice = f"did you mean {quoted(close[0])}?"
    else:
        advice = f"the fields are {', '.join(known)}" if known else "there are no fields"
    return f"unknown field {quoted(_join(path, name))}: {advice}"


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
