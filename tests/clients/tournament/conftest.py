import json

import pytest
from click.testing import CliRunner

from highwater.cli import main
from tests.support.bots import write_bot


@pytest.fixture
def folder(tmp_path):
    """Two bots that move at random."""
    for name in ("one", "two"):
        write_bot(tmp_path, name=name)
    return tmp_path


@pytest.fixture
def run(folder):
    """Run the command on `folder`, on small boards. It must end with `status`."""

    def invoke(*arguments, status=0):
        command = ["tournament", "run", str(folder), "--json", "--jobs=1", "--set=rows=6"]
        done = CliRunner().invoke(
            main, [*command, "--set=cols=6", *map(str, arguments)], catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        done.json = json.loads(done.stdout) if status == 0 else None
        return done

    return invoke
