"""One event loop for all calls, so that what an async handler keeps in a global goes on working."""

import asyncio
import contextlib
import threading
import warnings
from collections.abc import AsyncIterator, Awaitable, Iterator

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_END = object()


def adopt_loop_of_import() -> None:
    """Code may have opened its connections on the main thread's loop while it was imported."""
    with warnings.catch_warnings(), contextlib.suppress(RuntimeError):
        warnings.simplefilter("ignore")
        if not (loop := asyncio.get_event_loop()).is_closed() and not loop.is_running():
            shared_loop(loop)


def shared_loop(given: asyncio.AbstractEventLoop | None = None) -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if not _loop:
            _loop = given or asyncio.new_event_loop()
            threading.Thread(target=keep_running, args=[_loop], daemon=True).start()
        return _loop


def keep_running(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # A task that exits stops its loop. Its own call hears of that once the loop runs again.
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


def wait_for(awaitable: Awaitable[object]) -> object:
    async def wait() -> object:
        return await awaitable

    return asyncio.run_coroutine_threadsafe(wait(), shared_loop()).result()


def pieces_of(stream: AsyncIterator[object]) -> Iterator[object]:
    try:
        while (piece := wait_for(anext(stream, _END))) is not _END:
            yield piece
    finally:
        if hasattr(stream, "aclose"):
            wait_for(stream.aclose())
