"""Each file in `pins`, and the function that gives its facts today."""

from tests.released.surfaces import (
    commands,
    games,
    http,
    javascript,
    outputs,
    python,
    server,
    views,
)

# Each takes an empty folder, and the facts that are pinned so far.
TOPICS = {
    "cluster_metrics": server.cluster_metrics,
    "codes": server.codes,
    "commands": commands.commands,
    "game_options": http.game_options,
    "javascript": javascript.client,
    "metrics": server.metrics,
    "openapi": http.openapi,
    "outputs": outputs.outputs,
    "python": python.names,
    "seeded_games": games.seeded_games,
    "settings": server.settings,
    "views": views.views,
}
