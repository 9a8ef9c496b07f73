"""The stream that the tray app follows: the engine's state, sent on connecting and after each change."""

import asyncio
import json
from collections.abc import AsyncIterator

from anyio import to_thread
from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from remory.engine.engine import Engine
from remory.server.guard import CREDENTIALS
from remory.vault.access import owners_only

_PAUSE_SECONDS = 0.25


class Events:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._followers: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._ended = False

    def notify(self) -> None:
        """Callable from any thread."""
        for changed, loop in self._followers.copy().items():
            if not changed.is_set():
                loop.call_soon_threadsafe(changed.set)

    def end(self) -> None:
        self._ended = True
        self.notify()

    async def endpoint(self, request: Request) -> Response:
        if not request.scope[CREDENTIALS].is_owner:
            raise owners_only("events")
        return StreamingResponse(self._stream(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})

    async def _stream(self) -> AsyncIterator[str]:
        changed, loop = asyncio.Event(), asyncio.get_running_loop()
        self._followers[changed] = loop
        try:
            while not self._ended:
                changed.clear()
                started = loop.time()
                event = await to_thread.run_sync(self._engine.event)
                yield f"data: {json.dumps(event.to_json())}\n\n"
                # Counting a large vault takes a while; it gets a twentieth of the time at most.
                await asyncio.sleep(min(max(_PAUSE_SECONDS, 20 * (loop.time() - started)), 2))
                await changed.wait()
        finally:
            del self._followers[changed]
