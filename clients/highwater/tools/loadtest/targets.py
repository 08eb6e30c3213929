"""How the load speaks to a server."""

import functools
from typing import Protocol

import attrs

from highwater.client.rest import Client
from highwater.tools.loadtest.bare_socket import client_frame
from highwater.tools.loadtest.scripts import Script
from highwater_protocol.codec import pack
from highwater_protocol.messages import Act, Hello, to_wire

# A message of ours is a small map whose first key is its type.
_SNAPSHOT = pack("type") + pack("snapshot")
_DIFF = pack("type") + pack("diff")


@attrs.frozen
class Endpoint:
    """Where one socket connects, and what it sends first."""

    url: str
    greeting: bytes


class Target(Protocol):
    async def open_room(self, script: Script, watchers: int) -> list[Endpoint]:
        """Endpoints for both seats, then for each watcher."""

    def move(self, number: int, action: str) -> bytes:
        """The frame for a game's move `number`, counted from 0."""

    def is_state(self, message: bytes) -> bool:
        """Whether this gives a new socket the room's state."""

    def is_move(self, message: bytes) -> bool: ...


class Highwater:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.host_tokens: dict[str, str] = {}

    async def open_room(self, script: Script, watchers: int) -> list[Endpoint]:
        client = self.client
        room = await client.create_room(script.game, seed=script.seed, name="load 0", listed=False)
        self.host_tokens[room.id] = room.host_token
        tokens = [room.token, (await client.join(room.id, "load 1")).token, *[None] * watchers]
        url = f"{client.server}/v1/rooms/{room.id}/ws"
        return [Endpoint(url, client_frame(pack(to_wire(Hello(token))))) for token in tokens]

    def move(self, number: int, action: str) -> bytes:
        return _act_frame(number // 2 + 1, action)

    def is_state(self, message: bytes) -> bool:
        return message.startswith(_SNAPSHOT, 1)

    def is_move(self, message: bytes) -> bool:
        return message.startswith(_DIFF, 1)


@functools.cache
def _act_frame(action_id: int, action: str) -> bytes:
    return client_frame(pack(to_wire(Act(action_id, action))))
