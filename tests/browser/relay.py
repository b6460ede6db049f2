"""A cable between the browser and the server, which a test can pull."""

import asyncio
import threading


class Relay:
    def __init__(self, port):
        self.leads_to = port
        self._writers = []
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        listening = asyncio.start_server(self._join, "127.0.0.1", 0)
        self._listener = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"

    def cut(self):
        """Until `leads_to` is given a port again."""
        self.leads_to = None
        while self._writers:
            self._loop.call_soon_threadsafe(self._writers.pop().transport.abort)

    def close(self):
        self.cut()
        self._loop.call_soon_threadsafe(self._listener.close)

    async def _join(self, *browser):
        if self.leads_to is None:
            return browser[1].transport.abort()
        server = await asyncio.open_connection("127.0.0.1", self.leads_to)
        self._writers += [browser[1], server[1]]
        await asyncio.gather(
            _pump(browser[0], server[1]), _pump(server[0], browser[1]), return_exceptions=True
        )
        return None


async def _pump(reader, writer):
    while data := await reader.read(1 << 16):
        writer.write(data)
    writer.close()
