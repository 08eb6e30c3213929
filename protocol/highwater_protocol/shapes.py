"""Typed shapes: attrs classes that are read strictly from wire values and written back.

One declaration gives the validation, its error messages and (in `schema`) the JSON Schema.
"""

import difflib
import functools
import types
from collections.abc import Callable
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
import cattrs
from cattrs.errors import AttributeValidationNote, IterableValidationNote
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.values import Map, quoted

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

_KINDS: dict[Any, tuple[str, tuple[type, ...]]] = {
    bool: ("true or false", (bool,)),
    int: ("a whole number", (int,)),
    float: ("a number", (int, float)),
    str: ("a string", (str,)),
    list: ("a list", (list,)),
    tuple: ("a list", (list, tuple)),
    dict: ("a map", (dict,)),
    type(None): ("null", (type(None),)),
}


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
        if self.length and isinstance(value, str | list | tuple):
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


def fields_of(shape: type) -> tuple["attrs.Attribute[Any]", ...]:
    return tuple(attrs.fields(attrs.resolve_types(shape)))


def is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, types.UnionType)


def read(shape: type[T], value: object, where: str = "") -> T:
    """Build a shape from a peer's value. Unknown fields are refused and types are not coerced."""
    return _structure(_strict, shape, value, where)


def read_known(shape: type[T], value: object) -> T:
    """Like `read`, but ignoring unknown fields, as a client must with what a server sends."""
    return _structure(_tolerant, shape, value, "")


def write(instance: object) -> Map:
    """The wire form of a shape. Fields declared `when_set` are left out at their default."""
    written: Map = _strict.unstructure(instance)
    return written


def when_set(doc: str, default: Any = None) -> Any:
    """Declare a field that is written only when it differs from its default."""
    return attrs.field(default=default, metadata={Spec: Spec(doc), when_set: True})


class _OutOfRange(Refusal):
    """A refusal that begins with its field's name, so that a path can go before it."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_request", message)


class _WrongType(Exception):
    def __init__(self, kind: Any, value: object) -> None:
        super().__init__(f"must be {_describe(kind)}, not {quoted(value)}")


def _describe(kind: Any) -> str:
    if is_union(kind):
        return " or ".join(map(_describe, get_args(kind)))
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(map(quoted, get_args(kind)))
    return _KINDS[dict if attrs.has(kind) else get_origin(kind) or kind][0]


def _fits(kind: Any, value: object) -> bool:
    if get_origin(kind) is Literal:
        return any(type(value) is type(choice) and value == choice for choice in get_args(kind))
    return type(value) in _KINDS[dict if attrs.has(kind) else get_origin(kind) or kind][1]


def _guarded(kind: Any, then: Hook | None = None) -> Hook:
    """cattrs would turn "2" into 2 and a string into a list, so check the type before it acts."""
    exact = kind if kind in _KINDS else dict if attrs.has(kind) else None

    def hook(value: Any, _: Any) -> Any:
        if type(value) is not exact and not _fits(kind, value):
            raise _WrongType(kind, value)
        return value if then is None else then(value, kind)

    return hook


def _union_hook(kind: Any, converter: cattrs.Converter) -> Hook:
    members = [(member, converter.get_structure_hook(member)) for member in get_args(kind)]

    def hook(value: Any, _: Any) -> Any:
        for member, structure in members:
            if _fits(member, value):
                return structure(value, member)
        raise _WrongType(kind, value)

    return hook


def _sequence_hook(kind: Any, converter: cattrs.Converter) -> Hook:
    item = get_args(kind)[0]
    build, structure = get_origin(kind), converter.get_structure_hook(item)

    def hook(values: Any, _: Any) -> Any:
        items = []
        for index, value in enumerate(values):
            try:
                items.append(structure(value, item))
            except Exception as error:
                error.add_note(IterableValidationNote("", index, item))
                raise
        return build(items)

    return _guarded(kind, hook)


def _shape_hook(shape: type, converter: cattrs.Converter) -> Hook:
    return _guarded(shape, make_dict_structure_fn(shape, converter))


def _shape_writer(shape: type, converter: cattrs.Converter) -> Callable[[Any], Map]:
    omitted: Map = {
        field.name: cattrs.override(omit_if_default=True)
        for field in fields_of(shape)
        if when_set in field.metadata
    }
    return make_dict_unstructure_fn(shape, converter, **omitted)


def _built_on(*origins: Any) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) in origins


def _is_plain(kind: Any) -> bool:
    """Whether values of this type are wire values already, so that writing need not walk them."""
    origin: Any = get_origin(kind)
    if origin is list or is_union(kind):
        return all(map(_is_plain, get_args(kind)))
    return origin in (dict, Literal) or kind in (Any, bool, int, float, str, type(None))


def _make_converter(*, forbid_unknown: bool) -> cattrs.Converter:
    converter = cattrs.Converter(
        forbid_extra_keys=forbid_unknown, unstruct_collection_overrides={tuple: list}
    )
    for plain in (bool, int, float, str, type(None)):
        converter.register_structure_hook(plain, _guarded(plain))
    register = converter.register_structure_hook_factory
    register(_built_on(Literal, dict), lambda kind: _guarded(kind))
    register(_built_on(list, tuple), lambda kind: _sequence_hook(kind, converter))
    register(is_union, lambda kind: _union_hook(kind, converter))
    register(attrs.has, lambda shape: _shape_hook(shape, converter))
    converter.register_unstructure_hook_factory(attrs.has, _shape_writer)
    converter.register_unstructure_hook_func(_is_plain, cattrs.fns.identity)
    return converter


_strict = _make_converter(forbid_unknown=True)
_tolerant = _make_converter(forbid_unknown=False)


def _structure(converter: cattrs.Converter, shape: type[T], value: object, where: str) -> T:
    try:
        return converter.structure(value, shape)
    except (cattrs.BaseValidationError, _WrongType) as error:
        raise bad_request("; ".join(_explain(error, where)[:3])) from None


def _explain(error: BaseException, path: str) -> list[str]:
    for note in reversed(getattr(error, "__notes__", ())):
        if isinstance(note, AttributeValidationNote):
            path = _join(path, note.name)
        elif isinstance(note, IterableValidationNote):
            path = f"{path}[{note.index}]"
    match error:
        case cattrs.BaseValidationError():
            return [line for inner in error.exceptions for line in _explain(inner, path)]
        case cattrs.ForbiddenExtraKeysError():
            return [_unknown(name, error.cl, path) for name in sorted(error.extra_fields)[:3]]
        case KeyError():
            return [f"{path} is required"]
        case _OutOfRange():
            return [_join(path, error.message)]
        case _WrongType():
            return [f"{path or 'the value'} {error}"]
        case Refusal():
            return [error.message]
    raise error


def _unknown(name: str, shape: type, path: str) -> str:
    known = _names(shape)
    if close := difflib.get_close_matches(name[:64], known, n=1):
        advice = f"did you mean {quoted(close[0])}?"
    else:
        advice = f"the fields are {', '.join(known)}" if known else "there are no fields"
    return f"unknown field {quoted(_join(path, name))}: {advice}"


@functools.cache
def _names(shape: type) -> list[str]:
    return [field.name for field in fields_of(shape)]


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
