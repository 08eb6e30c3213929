"""The document's named schemas. Generated clients take their classes' names from these."""

import functools
import logging
import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import attrs

from highwater_games.running import AnyGame
from highwater_protocol import admin, league
from highwater_protocol.messages import Snapshot
from highwater_protocol.rest import RoomView
from highwater_protocol.schema import json_schema
from highwater_protocol.state_shapes import GamePart, RoomState
from highwater_protocol.values import Map
from highwater_protocol.wire_types import wire_type
from highwater_server.http.openapi.portable import portable

_log = logging.getLogger(__name__)

_PATH = "#/components/schemas/"
_PREFIXES = {admin.__name__: "Admin", league.__name__: "League"}
"""These modules use names that the others use too."""
_BY_GAME = {RoomView: "Room", Snapshot: "Snapshot", RoomState: "State"}
"""Each game has a schema of its own for these, under its name and this word."""


class Components:
    """Each method gives a reference, and adds to `schemas` whatever that needs."""

    def __init__(self, games: dict[str, type[AnyGame]]) -> None:
        self._games = games
        self._names: dict[Hashable, str] = {}
        self._parts: dict[tuple[str, GamePart], Map] = {}
        self.schemas: dict[str, Map] = {}

    def request(self, shape: type) -> Map:
        return portable(self._shape(shape, reply=False))

    def reply(self, shape: type) -> Map:
        return portable(self._shape(shape, reply=True))

    def one_of(self, name: str, members: Iterable[Map]) -> Map:
        return portable(self._named(name, name, lambda: {"oneOf": list(members)}))

    def _named(self, key: Hashable, name: str, build: Callable[[], Map]) -> Map:
        """The name is taken before `build` runs, since a shape may refer to itself."""
        if key not in self._names:
            while name in self.schemas:
                name += "2"
            self._names[key], self.schemas[name] = name, {}
            self.schemas[name] = portable(build())
        # The type is for unions, which go by their members' types. `portable` takes it out.
        return {"type": "object", "$ref": _PATH + self._names[key]}

    # The protocol's shapes

    def _shape(self, shape: type, *, reply: bool, game: str | None = None) -> Map:
        if shape not in _BY_GAME:
            name = _name_of(shape)
            # A reply has every field and may gain more, so it cannot share a request's schema.
            name += "Reply" * (reply and (shape, False) in self._names)
            return self._named((shape, reply), name, lambda: self._fields(shape, reply, None))
        if game is None:
            return self._named(shape, _name_of(shape), lambda: self._of_any_game(shape))
        name = _camel(game) + _BY_GAME[shape]
        return self._named((shape, game), name, lambda: self._fields(shape, reply, game))

    def _of_any_game(self, shape: type) -> Map:
        each = {game: self._shape(shape, reply=True, game=game)["$ref"] for game in self._games}
        return {
            "oneOf": [{"$ref": reference} for reference in each.values()],
            "discriminator": {"propertyName": "game", "mapping": each},
        }

    def _fields(self, shape: type, reply: bool, game: str | None) -> Map:
        def nested(inner: Any) -> Map:
            if not isinstance(inner, GamePart):
                return self._shape(inner, reply=reply, game=game)
            return self._of_every_game(inner) if game is None else self._in_room(game, inner)

        schema = json_schema(shape, reply=reply, nested=nested)
        if game is not None and shape is not RoomState:
            schema["properties"]["game"]["const"] = game
        if kind := _message_type(shape):
            schema["properties"] = {"type": {"type": "string", "const": kind}} | schema[
                "properties"
            ]
            schema["required"] = ["type", *schema.get("required", ())]
        return schema

    # The games' shapes

    def _of_every_game(self, part: GamePart) -> Map:
        members = [member for game in self._games if (member := self._part(game, part))]
        # Any value may be sent as an action. It is the game that refuses it.
        return {"anyOf": [*members, {}] if part is GamePart.ACTION else members}

    def _in_room(self, game: str, part: GamePart) -> Map:
        schema = self._part(game, part)
        if part is GamePart.PRIVATE_VIEW and "$ref" in schema:
            empty = {"type": "object", "properties": {}, "additionalProperties": False}
            return {"type": "object", "anyOf": [schema, self._named("Empty", "Empty", empty.copy)]}
        return schema.copy()

    def _part(self, game: str, part: GamePart) -> Map:
        """A part that its game does not declare, or declares wrongly, is left open."""
        if (game, part) not in self._parts:
            names, schemas = self._names.copy(), self.schemas.copy()
            try:
                declared = self._declared(game, part)
            except Exception:
                _log.exception("the game %s declares types that cannot be described", game)
                self._names, declared = names, {}
                for name in self.schemas.keys() - schemas.keys():
                    del self.schemas[name]
            is_map = part is not GamePart.ACTION
            self._parts[game, part] = declared or ({"type": "object"} if is_map else {})
        return self._parts[game, part]

    def _declared(self, game: str, part: GamePart) -> Map:
        kind, name = self._games[game], _camel(game) + part.value
        is_options = part is GamePart.OPTIONS
        declared = (
            kind.options_type if is_options else getattr(kind.declared_types(), part.name.lower())
        )
        of_shape = functools.partial(self._game_shape, game, is_options or part is GamePart.ACTION)
        if isinstance(declared, type) and attrs.has(declared):
            return of_shape(declared, name)
        schema = wire_type(declared).schema(of_shape)
        return schema and self._named((game, part), name, lambda: schema)

    def _game_shape(self, game: str, is_sent: bool, shape: type, name: str = "") -> Map:
        def build() -> Map:
            schema = json_schema(shape, nested=functools.partial(self._game_shape, game, is_sent))
            if not is_sent:  # a view may gain fields, and a default there means "may be absent"
                del schema["additionalProperties"]
                for field in schema["properties"].values():
                    field.pop("default", None)
            return schema

        return self._named((game, is_sent, shape), name or _joined(game, shape), build)


def _message_type(shape: type) -> str | None:
    kind = vars(shape).get("type")
    return kind if isinstance(kind, str) else None


def _name_of(shape: type) -> str:
    name, prefix = _camel(shape.__name__), _PREFIXES.get(shape.__module__, "")
    return prefix + name.removeprefix(prefix) + "Message" * bool(_message_type(shape))


def _joined(game: str, shape: type) -> str:
    """A word that ends the game's name and begins the shape's stands once."""
    last_word = _camel(re.split("[-_]", game)[-1])
    return _camel(game) + re.sub(f"^{last_word}(?=[A-Z])", "", _camel(shape.__name__))


def _camel(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", name))
