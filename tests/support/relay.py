"""A TCP relay on loopback that can be slow, or fail in the ways that networks do."""

import asyncio
import contextlib
import time


class Relay:
    def __init__(self, port, round_trip_s=0):
        self._target, self._delay_s = port, round_trip_s / 2
        self._writers = []
        self._tasks = set()
        self._stalled = set()
        self.connections = 0

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.refuse()
        await asyncio.gather(*self._tasks)

    def stall(self, *, replies_only=False):
        """Stop forwarding on the connections that are open now, without closing them."""
        self._stalled |= {client for client, _ in self._writers}
        if not replies_only:
            self._stalled |= {server for _, server in self._writers}

    def refuse(self):
        self._listener.close()
        self.cut()

    def cut(self):
        for pair in self._writers:
            for writer in pair:
                writer.transport.abort()

    async def _connect(self, from_client, to_client):
        self.connections += 1
        self._tasks.add(asyncio.current_task())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers.append((to_client, to_server))
        await asyncio.gather(self._pump(from_client, to_server), self._pump(from_server, to_client))

    async def _pump(self, reader, writer):
        on_the_way = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(on_the_way, writer))
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(65_536):
                if writer not in self._stalled:
                    on_the_way.put_nowait((time.monotonic() + self._delay_s, data))
        on_the_way.put_nowait(None)
        await delivery

    async def _deliver(self, on_the_way, writer):
        while sent := await on_the_way.get():
            due, data = sent
            await asyncio.sleep(max(0, due - time.monotonic()))
            if not writer.is_closing():
                writer.write(data)
        if writer not in self._stalled:
            writer.close()
