import re

from tests.support.servers import server_process
from tests.support.terminal import run_command


def test_a_bot_enters_the_town_of_the_day_and_a_player_sees_its_score(tmp_path):
    with server_process(tmp_path / "data") as server:
        where = "--server", server.url
        bot = run_command(tmp_path, "bot", "expert", "--new", "milhouse", "--daily", *where)
        assert (bot.returncode, "Seed" in bot.stdout) == (0, False), bot.stderr
        score = re.search(r"scoring (\d+)", bot.stdout)[1]
        player = run_command(
            tmp_path, "play", "milhouse", "--preset", "daily", *where, typed="/best\n"
        )
    assert f"{score} expert" in player.stdout
