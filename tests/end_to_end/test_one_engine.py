"""A seed and a series of actions give the same diffs, whatever drives the engine."""

import csv
import json

import gymnasium
import pytest
from click.testing import CliRunner

from highwater import Client, house_bot, play_game
from highwater.cli import main
from highwater.envs import ACTIONS, DuelEnv
from highwater.runner.referee import Referee
from tests.support.bots import SMALL, write_bot

GAMES = [
    ("pacman-duel", SMALL, DuelEnv),
    ("pacman-solo", {"rows": 6, "cols": 7}, "highwater/PacmanSolo-v0"),
    ("milhouse", {"driven": True, "max_steps": 60}, "highwater/Milhouse-v0"),
]


@pytest.fixture
def referees(monkeypatch):
    """Every game that is played offline, each recorded whether or not its driver asked."""
    made, init = [], Referee.__init__

    def recording(self, *arguments, record=False, **more):
        init(self, *arguments, record=True, **more)
        made.append(self)

    monkeypatch.setattr(Referee, "__init__", recording)
    return made


def moves_in(replay):
    """What differs by driver is left out: times, numbering, and who sat down when."""
    diffs = [json.loads(line) for line in replay.splitlines()[1:]]
    return [(diff["by"][0], diff["ops"], diff.get("events")) for diff in diffs if "by" in diff]


async def on_a_server(server, game, options, seed, actions):
    async with Client(server.url) as client:
        made = await client.create_room(game, options=options, seed=seed, clock=None)
        seats = len((await client.room(made.id)).state["seats"])
        tokens = [(await client.join(made.id, "bot")).token for _ in range(seats)]
        for seat, action in actions:
            async with client.connect(made.id, tokens[seat]) as room:
                await room.act(action)
        return await client.replay(made.id)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("game", "options", "env"), GAMES)
async def test_a_server_a_match_and_training_agree(server, referees, game, options, env, seed):
    actions = []

    def move(turn):
        actions.append((turn.seat, house_bot("greedy", game)(turn)))
        return actions[-1][1]

    bots = [move] * (2 if env is DuelEnv else 1)
    expected = moves_in(play_game(*bots, game=game, options=options, seed=seed).replay)
    assert len(expected) == len(actions) > 1
    assert expected[-1][2][-1]["kind"] == "end"

    assert moves_in(await on_a_server(server, game, options, seed, actions)) == expected

    training = env(**options) if env is DuelEnv else gymnasium.make(env, **options)
    training.reset(seed=seed)
    for _, action in actions:
        training.step(ACTIONS.index(action))
    assert moves_in(referees[-1].replay()) == expected


async def test_a_tournament_and_a_server_agree(server, referees, tmp_path, monkeypatch):
    for name in ("one", "two"):
        write_bot(tmp_path, name=name)
    acts, act = [], Referee.act
    monkeypatch.setattr(Referee, "act", lambda *each: (acts.append(each), act(*each)))
    command = ["tournament", "run", str(tmp_path), "--jobs=1", "--set=rows=5", "--set=cols=6"]
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    with (tmp_path / "results/games.csv").open(encoding="utf-8-sig") as file:
        seed = next(csv.DictReader(file))["board_seed"]
    played = next(referee for referee in referees if referee.is_over)
    actions = [(seat, action) for referee, seat, action in acts if referee is played]
    served = await on_a_server(server, "pacman-duel", {"rows": 5, "cols": 6}, seed, actions)
    assert moves_in(played.replay()) == moves_in(served) != []
