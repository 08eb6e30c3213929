"""Real servers on loopback: in this process, with or without a manual clock, or as a program."""

import contextlib
import re
import subprocess
import sys

from highwater.testing.local import LocalServer, ManualClock

__all__ = ["LocalServer", "ManualClock", "server_process"]


@contextlib.contextmanager
def server_process(data, *arguments, port=0, prefix=(), **popen):
    """`highwater serve` as a program. The process gets `url` and `banner` attributes."""
    command = [*prefix, sys.executable, "-m", "highwater", "serve", "--port", str(port)]
    with subprocess.Popen(
        [*command, "--data", str(data), *arguments], stdout=subprocess.PIPE, text=True, **popen
    ) as process:
        try:
            process.banner = ""
            while "Ctrl-C" not in process.banner:
                line = process.stdout.readline()
                assert line, f"the server did not start: {process.banner}"
                process.banner += line
            process.url = re.search(r"http://\S+", process.banner)[0]
            yield process
        finally:
            process.kill()
