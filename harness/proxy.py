"""A loopback TCP proxy that breaks the network between a client and its database on demand."""

import asyncio
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness.databases import dialect_of, with_address

HOST = "127.0.0.1"
CHUNK_BYTES = 256 * 1024
DEFAULT_PORTS = {"postgresql": 5432, "mysql": 3306, "redis": 6379}
PLAIN_TEXT_OPTIONS = {
    "postgresql": {"sslmode": "disable", "gssencmode": "disable"},
    "mysql": {"ssl_disabled": "true"},
}


@dataclass
class _Trap:
    containing: bytes
    delivered: bool
    sprung: threading.Event = field(default_factory=threading.Event)

    def matches(self, packet: bytes) -> bool:
        if self.containing == b"COMMIT":
            # Drivers send these while setting a connection up, and neither commits anything.
            packet = packet.replace(b"AUTOCOMMIT", b"").replace(b"COMMITTED", b"")
        return self.containing in packet


@dataclass(eq=False)
class _Link:
    """One client's connection, and the one made to the server for it."""

    ends: list[asyncio.StreamWriter]
    trap_on_answer: _Trap | None = None

    def reset(self) -> None:
        for end in self.ends:
            with suppress(OSError):  # Already closed.
                no_linger = struct.pack("ii", 1, 0)  # Makes closing send RST instead of FIN.
                end.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, no_linger
                )
            end.transport.abort()


class Proxy:
    """Connect to `proxy.url` instead of `url`. A fault is in force when its method returns.

    One background thread owns all the state, so faults never race with traffic.
    """

    def __init__(self, url: str) -> None:
        self._server_url = url
        self._links: set[_Link] = set()
        self._trap: _Trap | None = None

    def __enter__(self) -> Self:
        listener = socket.create_server((HOST, 0))
        self.url = _in_plain_text(with_address(self._server_url, *listener.getsockname()))
        ready = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(listener, ready)), name="proxy", daemon=True
        )
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def cut(self) -> None:
        """Reset every open connection. New ones are still accepted."""
        self._in_thread(self._reset_all)

    def silence(self) -> None:
        """Keep connections open, new ones too, but forward nothing, not even a close."""
        self._in_thread(self._flowing.clear)

    def restore(self) -> None:
        """Forward again, starting with what the silence held up, as TCP would."""
        self._in_thread(self._flowing.set)

    def cut_at_commit(self, delivered: bool, containing: bytes = b"COMMIT") -> threading.Event:
        """Reset the connection that next sends `containing`, once.

        If `delivered`, the server gets the packet and the client loses the answer; otherwise the
        server never sees it. The event is set at the cut, so a test can check that it happened.
        """
        trap = _Trap(containing, delivered)
        self._in_thread(lambda: setattr(self, "_trap", trap))
        return trap.sprung

    def _in_thread(self, action: Callable[[], None]) -> None:
        async def act() -> None:
            action()
            await asyncio.sleep(0)  # An aborted socket closes on the loop's next turn.

        asyncio.run_coroutine_threadsafe(act(), self._loop).result()

    def _reset_all(self) -> None:
        for link in self._links:
            link.reset()

    async def _serve(self, listener: socket.socket, ready: threading.Event) -> None:
        self._loop = asyncio.get_running_loop()
        self._closing = asyncio.Event()
        self._flowing = asyncio.Event()
        self._flowing.set()
        async with await asyncio.start_server(self._relay, sock=listener):
            ready.set()
            await self._closing.wait()
            self._reset_all()

    async def _relay(
        self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter
    ) -> None:
        link = _Link([to_client])
        self._links.add(link)
        try:
            await self._flowing.wait()
            from_server, to_server = await self._connect_to_server()
            link.ends.append(to_server)
            async with asyncio.TaskGroup() as pumps:
                pumps.create_task(self._pump(link, from_client, to_server, self._stops_request))
                pumps.create_task(self._pump(link, from_server, to_client, self._stops_answer))
        except* (OSError, asyncio.CancelledError):
            link.reset()
        finally:
            self._links.discard(link)

    async def _connect_to_server(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        server = urlsplit(self._server_url)
        port = server.port or DEFAULT_PORTS[dialect_of(self._server_url)]
        return await asyncio.open_connection(server.hostname, port)

    async def _pump(
        self,
        link: _Link,
        source: asyncio.StreamReader,
        destination: asyncio.StreamWriter,
        is_stopped: Callable[[_Link, bytes], bool],
    ) -> None:
        while packet := await self._next_packet(source):
            if destination.is_closing() or is_stopped(link, packet):
                link.reset()
                return
            destination.write(packet)
            await destination.drain()
        destination.close()

    async def _next_packet(self, source: asyncio.StreamReader) -> bytes:
        try:
            return await source.read(CHUNK_BYTES)
        finally:
            # In `finally`, so that a silence hides a reset as well.
            if not self._closing.is_set():
                await self._flowing.wait()

    def _stops_request(self, link: _Link, packet: bytes) -> bool:
        trap = self._trap
        if trap is None or not trap.matches(packet):
            return False
        self._trap = None
        if trap.delivered:
            link.trap_on_answer = trap
            return False
        trap.sprung.set()
        return True

    def _stops_answer(self, link: _Link, packet: bytes) -> bool:
        # Only its answer proves that the server has acted on the request.
        if link.trap_on_answer is None:
            return False
        link.trap_on_answer.sprung.set()
        return True


def _in_plain_text(url: str) -> str:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query)) | PLAIN_TEXT_OPTIONS.get(dialect_of(url), {})
    return parts._replace(query=urlencode(options)).geturl()
