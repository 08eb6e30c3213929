"""What the command line asked for, whether it is then shown on screen or line by line."""

import attrs

from highwater.client.known_server import KnownServer
from highwater.terminal.entering import (
    RoomPlan,
    SavePaths,
    Visit,
    begin,
    find_game,
    find_preset,
    usual_name,
)
from highwater_protocol.rest import GameInfo
from highwater_protocol.values import Map


@attrs.frozen
class Plan:
    """`highwater play`. With no `game`, the menu asks. `fields` are as in `RoomPlan`."""

    game: str | None = None
    name: str | None = None
    fields: Map = attrs.Factory(dict)
    bot: str | None = None
    one_keyboard: bool = False
    save_paths: SavePaths = attrs.Factory(SavePaths)
    preset: str | None = None

    async def begin(self, server: KnownServer, game: str) -> Visit:
        info = await find_game(server, game)
        # The menu's choice of opponent does not apply to its single-player game.
        opponent = (self.bot, self.one_keyboard) if self.game or info.seats > 1 else ()
        wanted = RoomPlan(info, self.name or usual_name(server), self._fields_for(info), *opponent)
        visit = await begin(server, wanted)
        if self.save_paths.board:
            await server.client.board(visit.room)  # a game without saves says so now, not after
        return visit

    def _fields_for(self, game: GameInfo) -> Map:
        if self.preset is None:
            return self.fields
        settings = find_preset(game, self.preset).settings
        options = settings["options"] | self.fields.get("options", {})
        no_clock = {"clock": None} if self.one_keyboard else {}
        return settings | no_clock | self.fields | {"options": options}
