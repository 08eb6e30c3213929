"""Nodes as real programs, which can be killed and frozen."""

import asyncio
import contextlib
import signal

from tests.support.servers import server_process
from tests.support.services import lasting_port


class NodeProcess:
    """It keeps its port and its log through restarts."""

    def __init__(self, folder, database, nats):
        self._port = lasting_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self._folder, self._log = folder, folder / f"{self._port}.log"
        self._arguments = "--database", database, "--nats", nats, "--no-rate-limits", "--no-channel"
        self._stack = contextlib.ExitStack()

    async def start(self):
        with self._log.open("a") as log:
            running = server_process(self._folder, *self._arguments, port=self._port, stderr=log)
            self.process = await asyncio.to_thread(self._stack.enter_context, running)

    def kill(self):
        self._stack.close()

    async def terminate(self):
        """Returns the exit code."""
        self.process.terminate()
        code = await asyncio.to_thread(self.process.wait)
        self._stack.close()
        return code

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def log(self):
        return self._log.read_text()

    def first_traceback(self):
        log = self.log()
        return log[max(0, log.index("Traceback") - 200) :][:8000] if "Traceback" in log else None


@contextlib.asynccontextmanager
async def node_processes(count, folder, database, nats):
    nodes = [NodeProcess(folder, database, nats) for _ in range(count)]
    try:
        await asyncio.gather(*(node.start() for node in nodes))
        yield nodes
    except Exception as error:  # a client is told only that the server has a bug
        for traceback in filter(None, (node.first_traceback() for node in nodes)):
            error.add_note(f"A node logged:\n{traceback}")
        raise
    finally:
        for node in nodes:
            node.kill()
