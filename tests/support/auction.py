"""Playing the outside game `auction` over the wire."""

import attrs


@attrs.frozen
class AuctionRoom:
    wire: object
    id: str
    host: str
    tokens: list

    @classmethod
    async def open(cls, wire, options=None, **fields):
        room = await wire.create("auction", options=options or {}, **fields)
        seats = len((await wire.state(room["id"]))["seats"])
        path = f"/v1/rooms/{room['id']}/seats"
        tokens = [(await wire.post(path, {"name": f"p{n}"}))["token"] for n in range(seats)]
        return cls(wire, room["id"], room["host_token"], tokens)

    @property
    def path(self):
        return f"/v1/rooms/{self.id}"

    async def read(self, seat=None):
        return await self.wire.get(self.path, token=None if seat is None else self.tokens[seat])

    async def state(self, seat=None):
        return (await self.read(seat))["state"]

    async def act(self, seat, action):
        return await self.wire.post(
            f"{self.path}/actions", {"action": action}, token=self.tokens[seat]
        )

    async def play(self, *seats):
        for seat in seats:
            assert (await self.act(seat, (await self.state(seat))["legal"][0])).status == 200

    async def resign(self, seat):
        return await self.wire.delete(f"{self.path}/seats/{seat}", token=self.tokens[seat])
