"""A loopback TCP proxy that breaks the network between a client and its database on demand."""

import asyncio
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness.databases import dialect_of

HOST = "127.0.0.1"
CHUNK_BYTES = 256 * 1024
READY_FOR_QUERY = b"Z\0\0\0\5"  # with a byte of status, it ends an answer from PostgreSQL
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


@dataclass(eq=False)
class _Link:
    """One client's connection, and the one made to the server for it."""

    ends: list[asyncio.StreamWriter]
    trap_on_answer: _Trap | None = None
    awaits_answer: bool = False
    answer_tail: bytes = b""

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

    A URL with several hosts gets a port for each, and a fault strikes them all.
    One background thread owns all the state, so faults never race with traffic.
    """

    def __init__(self, url: str) -> None:
        self._server_url = url
        self._is_postgresql = dialect_of(url) == "postgresql"
        self._links: set[_Link] = set()
        self._trap: _Trap | None = None
        self.round_trips = 0
        self.commits = 0

    def __enter__(self) -> Self:
        parts = urlsplit(self._server_url)
        login, at, servers = parts.netloc.rpartition("@")
        listeners = {_listen(): server for server in servers.split(",")}
        ours = ",".join(f"{HOST}:{listener.getsockname()[1]}" for listener in listeners)
        self.url = _in_plain_text(parts._replace(netloc=f"{login}{at}{ours}").geturl())
        ready = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(listeners, ready)), name="proxy", daemon=True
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

    async def _serve(self, listeners: dict[socket.socket, str], ready: threading.Event) -> None:
        self._loop = asyncio.get_running_loop()
        self._closing = asyncio.Event()
        self._flowing = asyncio.Event()
        self._flowing.set()
        async with AsyncExitStack() as serving:
            for listener, server in listeners.items():
                relay = partial(self._relay, server)
                await serving.enter_async_context(await asyncio.start_server(relay, sock=listener))
            ready.set()
            await self._closing.wait()
            self._reset_all()

    async def _relay(
        self, server: str, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter
    ) -> None:
        link = _Link([to_client])
        self._links.add(link)
        try:
            await self._flowing.wait()
            from_server, to_server = await self._connect_to(server)
            link.ends.append(to_server)
            async with asyncio.TaskGroup() as pumps:
                pumps.create_task(self._pump(link, from_client, to_server, self._stops_request))
                pumps.create_task(self._pump(link, from_server, to_client, self._stops_answer))
        except* (OSError, asyncio.CancelledError):
            link.reset()
        finally:
            self._links.discard(link)

    async def _connect_to(self, address: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        server = urlsplit(f"//{address}")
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
        self.round_trips += not link.awaits_answer
        self.commits += _mentions(packet, b"COMMIT")
        link.awaits_answer = True
        trap = self._trap
        if trap is None or not _mentions(packet, trap.containing):
            return False
        self._trap = None
        if trap.delivered:
            link.trap_on_answer = trap
            return False
        trap.sprung.set()
        return True

    def _stops_answer(self, link: _Link, packet: bytes) -> bool:
        # PostgreSQL may begin to answer a long pipeline while the client is still sending it.
        link.answer_tail = (link.answer_tail + packet[-6:])[-6:]
        if not self._is_postgresql or link.answer_tail.startswith(READY_FOR_QUERY):
            link.awaits_answer = False
        # Only its answer proves that the server has acted on the request.
        if link.trap_on_answer is None:
            return False
        link.trap_on_answer.sprung.set()
        return True


def _listen() -> socket.socket:
    listener = socket.create_server((HOST, 0))
    # asyncio leaves Nagle's algorithm on for this listener's connections. An answer in several
    # packets, as MySQL gives to several statements, would then stall for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _mentions(packet: bytes, text: bytes) -> bool:
    if text == b"COMMIT":
        # Drivers send these while setting a connection up, and neither commits anything.
        packet = packet.replace(b"AUTOCOMMIT", b"").replace(b"COMMITTED", b"")
    return text in packet


def _in_plain_text(url: str) -> str:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query)) | PLAIN_TEXT_OPTIONS.get(dialect_of(url), {})
    return parts._replace(query=urlencode(options)).geturl()
