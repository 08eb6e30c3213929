"""The types that a shape's fields may have: how each is read, written and put in a JSON Schema."""

import collections.abc
import enum
import functools
import types
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Final, Literal, NewType, Union, cast, get_args, get_origin

import attrs
import cattrs
from cattrs.errors import IterableValidationNote
from cattrs.fns import identity
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from highwater_protocol.values import Map, quoted

Reader = Callable[[Any, Any], Any]
"""Takes a wire value, and a second argument that cattrs passes and nothing here uses."""
Writer = Callable[[Any], Any]
ShapeSchema = Callable[[Any], Map]

WHEN_SET = "when_set"
"""The metadata key of a field that is not written at its default."""

_SCALARS: dict[Any, tuple[str, str]] = {
    bool: ("boolean", "true or false"),
    int: ("integer", "a whole number"),
    float: ("number", "a number"),
    str: ("string", "a string"),
    type(None): ("null", "null"),
}
_converter = cattrs.Converter(unstruct_collection_overrides={tuple: list})


class WrongType(Exception):
    def __init__(self, wanted: str, value: object) -> None:
        super().__init__(f"must be {wanted}, not {quoted(value)}")


class WireType:
    """Any value, unchanged. Subclasses narrow it."""

    name = "anything"
    parts: tuple["WireType", ...] = ()

    def fits(self, value: object) -> bool:
        """Whether the value is of this type, without looking inside it."""
        return True

    def reader(self, strict: bool) -> Reader:
        """Only a `strict` one checks for unknown fields, a tuple's length and a map's contents."""
        return lambda value, _: value

    def writer(self) -> Writer:
        """`identity` where values are wire values already, so that writing need not walk them."""
        return identity

    def schema(self, of_shape: ShapeSchema) -> Map:
        return {}


class Unsupported(WireType):
    """Left to cattrs and not checked, because released games may rely on what cattrs does."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation
        self.name = annotation.__name__ if isinstance(annotation, type) else str(annotation)

    def reader(self, strict: bool) -> Reader:
        return lambda value, _: _converter.structure(value, self.annotation)

    def writer(self) -> Writer:
        return lambda value: _converter.unstructure(value, self.annotation)


class _Scalar(WireType):
    def __init__(self, kind: type) -> None:
        self._kind = kind
        self._json_type, self.name = _SCALARS[kind]

    def fits(self, value: object) -> bool:
        return type(value) is self._kind or (self._kind is float and type(value) is int)

    def reader(self, strict: bool) -> Reader:
        kind = self._kind

        def read(value: Any, _: Any) -> Any:
            if type(value) is kind or self.fits(value):
                return value
            raise WrongType(self.name, value)

        return read

    def schema(self, of_shape: ShapeSchema) -> Map:
        return {"type": self._json_type}


class _Choice(WireType):
    """A `Literal` or an `Enum`."""

    def __init__(self, choices: Iterable[Any]) -> None:
        # The type is in the key because 1, 1.0 and True are equal.
        self._choices = {(type(wire := _written(each)), wire): each for each in choices}
        self._values = [wire for _, wire in self._choices]
        self._enums = {type(each) for each in self._choices.values()} - set(_SCALARS)
        self.name = "one of " + ", ".join(map(quoted, self._values))

    def fits(self, value: object) -> bool:
        kind = type(value)
        return (kind, value) in self._choices if kind in _SCALARS else kind in self._enums

    def reader(self, strict: bool) -> Reader:
        def read(value: Any, _: Any) -> Any:
            if not self.fits(value):
                raise WrongType(self.name, value)
            return self._choices.get((type(value), value), value)

        return read

    def writer(self) -> Writer:
        return _written if self._enums else identity

    def schema(self, of_shape: ShapeSchema) -> Map:
        names = list(dict.fromkeys(_SCALARS[type(value)][0] for value in self._values))
        return {"type": names[0] if len(names) == 1 else names, "enum": self._values}


class _List(WireType):
    """Any number of one type. A set is written in order, so that it packs to the same bytes."""

    name = "a list"

    def __init__(self, build: type, item: Any = Any) -> None:
        self._build, self.parts = build, (wire_type(item),)

    def fits(self, value: object) -> bool:
        return type(value) in (list, tuple, self._build)

    def reader(self, strict: bool) -> Reader:
        read_item = self.parts[0].reader(strict)

        def read(values: Any, _: Any) -> Any:
            if type(values) is not list and not self.fits(values):
                raise WrongType(self.name, values)
            items = []
            try:
                for value in values:
                    items.append(read_item(value, None))
            except Exception as error:
                raise _at(len(items), error) from None
            return self._build(items)

        return read

    def writer(self) -> Writer:
        write = self.parts[0].writer()
        if self._build in (set, frozenset):
            return _written
        if write is identity:
            return identity if self._build is list else list
        return lambda values: [write(value) for value in values]

    def schema(self, of_shape: ShapeSchema) -> Map:
        return {"type": "array", "items": self.parts[0].schema(of_shape)}


class _FixedTuple(WireType):
    def __init__(self, items: Iterable[Any]) -> None:
        self.parts = tuple(map(wire_type, items))
        self.name = f"a list of {len(self.parts)}"

    def fits(self, value: Any) -> bool:
        return type(value) in (list, tuple) and len(value) == len(self.parts)

    def reader(self, strict: bool) -> Reader:
        readers = [part.reader(strict) for part in self.parts]

        def read(values: Any, _: Any) -> Any:
            if not self.fits(values):
                if strict or type(values) is not list:
                    raise WrongType(self.name, values)
                return tuple(values)
            return tuple(_read_at(at, readers[at], value) for at, value in enumerate(values))

        return read

    def writer(self) -> Writer:
        return _written

    def schema(self, of_shape: ShapeSchema) -> Map:
        items, size = [part.schema(of_shape) for part in self.parts], len(self.parts)
        return {"type": "array", "prefixItems": items, "minItems": size, "maxItems": size}


class _Dict(WireType):
    name = "a map"

    def __init__(self, key: Any = str, value: Any = Any) -> None:
        keys, values = wire_type(str if key is Any else key), wire_type(value)
        if key not in (str, Any) and keys.schema(lambda _: {}).get("type") != "string":
            keys = Unsupported(f"a map whose keys are {Unsupported(key).name}")
        self.parts = (keys, values)
        self._free_form = key in (str, Any) and value is Any

    @functools.cached_property
    def _unchecked(self) -> bool:
        # A map with an unsupported part reaches its game as it was sent.
        return self._free_form or any(unsupported_in(self))

    def fits(self, value: object) -> bool:
        return type(value) is dict

    def reader(self, strict: bool) -> Reader:
        read_key, read_value = (part.reader(strict) for part in self.parts)

        def read(values: Any, _: Any) -> Any:
            if type(values) is not dict:
                raise WrongType(self.name, values)
            if self._unchecked:
                return values
            try:
                return {
                    _read_at(key, read_key, key): _read_at(key, read_value, value)
                    for key, value in values.items()
                }
            except (WrongType, cattrs.BaseValidationError):
                if strict:
                    raise
                return values

        return read

    def writer(self) -> Writer:
        plain = self._unchecked or all(part.writer() is identity for part in self.parts)
        return identity if plain else _written

    def schema(self, of_shape: ShapeSchema) -> Map:
        if self._unchecked:
            return {"type": "object"}
        keys, values = (part.schema(of_shape) for part in self.parts)
        names = {"propertyNames": keys} if "enum" in keys else {}
        return {"type": "object", "additionalProperties": values, **names}


class _Union(WireType):
    """A value is read as the first member that takes it."""

    def __init__(self, members: Iterable[Any]) -> None:
        self.parts = tuple(map(wire_type, members))
        self.name = " or ".join(dict.fromkeys(part.name for part in self.parts))

    def fits(self, value: object) -> bool:
        return any(part.fits(value) for part in self.parts)

    def reader(self, strict: bool) -> Reader:
        members = [(part.fits, part.reader(strict)) for part in self.parts]
        optional = self.fits(None)

        def read(value: Any, _: Any) -> Any:
            if value is None and optional:
                return None
            failure = None
            for fits, read_member in members:
                if fits(value):
                    try:
                        return read_member(value, None)
                    except (WrongType, cattrs.BaseValidationError) as error:
                        failure = failure or error
            raise failure or WrongType(self.name, value)

        return read

    def writer(self) -> Writer:
        if all(part.writer() is identity for part in self.parts):
            return identity
        write, *others = (part.writer() for part in self.parts if part.name != "null")
        return _written if others else lambda value: None if value is None else write(value)

    def schema(self, of_shape: ShapeSchema) -> Map:
        members = [part.schema(of_shape) for part in self.parts]
        if not all(members):
            return {}
        kinds = [member["type"] for member in members]
        names = [name for kind in kinds for name in ([kind] if type(kind) is str else kind)]
        flat = {key: value for member in members for key, value in member.items()}
        several = len(members) - kinds.count("null") > 1
        if len(set(names)) < len(names) or ("enum" in flat and several):
            return {"type": list(dict.fromkeys(names)), "anyOf": members}
        # Members of different types can share one flat schema, which suits a form better.
        if "enum" in flat:
            flat["enum"] = [*flat["enum"], None]
        return flat | {"type": names}


class Shape(WireType):
    """An attrs class. Its fields are looked at on first use, since one may refer to the class."""

    name = "a map"

    def __init__(self, shape: type) -> None:
        self.shape = shape

    def fits(self, value: object) -> bool:
        return type(value) is dict

    def reader(self, strict: bool) -> Reader:
        return lambda value, _: read_shape(self.shape, value, strict)

    def writer(self) -> Writer:
        return lambda value: shape_writer(self.shape)(value)

    def schema(self, of_shape: ShapeSchema) -> Map:
        return of_shape(self.shape)


_GENERICS: dict[Any, Callable[..., WireType]] = {
    Annotated: lambda kind, note, *_: note if isinstance(note, WireType) else wire_type(kind),
    Final: lambda kind: wire_type(kind),
    Literal: lambda *choices: _Choice(choices),
    Union: lambda *members: _Union(members),
    types.UnionType: lambda *members: _Union(members),
    list: functools.partial(_List, list),
    set: functools.partial(_List, set),
    frozenset: functools.partial(_List, frozenset),
    collections.abc.Sequence: functools.partial(_List, tuple),
    # Authors who write tuple[int] mean tuple[int, ...].
    tuple: lambda *of: _FixedTuple(of) if len(of) > 1 and ... not in of else _List(tuple, *of[:1]),
    dict: _Dict,
    collections.abc.Mapping: _Dict,
}


def wire_type(annotation: Any) -> WireType:
    if annotation in (Any, object, None):  # attrs gives None for a field without an annotation
        return WireType()
    if generic := _GENERICS.get(get_origin(annotation) or annotation):
        return generic(*get_args(annotation))
    if annotation in _SCALARS:
        return _Scalar(annotation)
    if isinstance(annotation, NewType):
        return wire_type(annotation.__supertype__)
    if isinstance(annotation, enum.EnumType) and not issubclass(annotation, enum.Flag):
        return _Choice(cast(Iterable[Any], annotation))
    if isinstance(annotation, type) and attrs.has(annotation):
        return Shape(annotation)
    return Unsupported(annotation)


def unsupported_in(kind: WireType, *within: type) -> Iterable[str]:
    """A sentence for each unsupported type, which begins with the path to its field."""
    if isinstance(kind, Unsupported):
        yield f" has an unsupported type, {kind.name}"
    elif isinstance(kind, Shape) and kind.shape not in within:
        for field in fields_of(kind.shape):
            for found in unsupported_in(wire_type(field.type), kind.shape, *within):
                yield f".{field.name}{found}"
    for part in kind.parts:
        yield from unsupported_in(part, *within)


def fields_of(shape: type) -> tuple["attrs.Attribute[Any]", ...]:
    return tuple(attrs.fields(attrs.resolve_types(shape)))


def read_shape(shape: Any, value: object, strict: bool) -> Any:
    if type(value) is not dict:
        raise WrongType(Shape.name, value)
    return _shape_reader(shape, strict)(value, shape)


@functools.cache
def _shape_reader(shape: type, strict: bool) -> Reader:
    hooks: Map = {
        field.name: cattrs.override(struct_hook=kind.reader(strict))
        for field in fields_of(shape)
        if not isinstance(kind := wire_type(field.type), Unsupported)
    }
    return make_dict_structure_fn(shape, _converter, _cattrs_forbid_extra_keys=strict, **hooks)


@functools.cache
def shape_writer(shape: type) -> Callable[[Any], Map]:
    hooks: Map = {
        field.name: cattrs.override(
            omit_if_default=WHEN_SET in field.metadata, unstruct_hook=wire_type(field.type).writer()
        )
        for field in fields_of(shape)
    }
    return make_dict_unstructure_fn(shape, _converter, **hooks)


def _written(value: Any) -> Any:
    """The wire form of a value, going by its own type."""
    if isinstance(value, enum.Enum):
        return value.value if type(value.value) in _SCALARS else value.name
    if isinstance(value, list | tuple):
        return [_written(each) for each in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_written, value), key=repr)
    if isinstance(value, dict):
        return {_written(key): _written(each) for key, each in value.items()}
    kind: type = type(value)
    return shape_writer(kind)(value) if attrs.has(kind) else value


def _read_at(index: int | str, read: Reader, value: object) -> Any:
    try:
        return read(value, None)
    except Exception as error:
        raise _at(index, error) from None


def _at(index: int | str, error: Exception) -> Exception:
    error.add_note(IterableValidationNote("", index, None))
    return error
