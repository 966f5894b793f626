"""Tags what goes through sys.stdout and sys.stderr with the id of the call that wrote it."""

import contextlib
import io
import os
import re
import sys
import threading
import time
from contextvars import ContextVar
from queue import SimpleQueue

from .line_tagger import LineTagger
from .traces import shorten_frames

REQUEST_ID = re.compile(r"[\w.:=-]{1,128}", re.ASCII)
# Text is held for the rest of its line until the second sweep that finds it.
SWEEP_SECONDS = 0.05


class CallScope:
    """A call's tasks inherit its scope and may outlive it, so the scope forgets the id when the call ends."""

    def __init__(self) -> None:
        self.request_id = b""
        self.mark = ""

    def begin(self, request_id: str, mark: str) -> None:
        self.mark = mark
        if REQUEST_ID.fullmatch(request_id):
            self.request_id = request_id.encode()
        _scope.set(self)

    def end(self) -> None:
        self.mark = ""
        request_id, self.request_id = self.request_id, b""
        if request_id:
            for buffer in _buffers:
                buffer.finish_line(request_id)


class TaggingBuffer(io.BufferedIOBase):
    """Takes the place of a stream's buffer, with one for each call, as print() writes a line in several pieces."""

    def __init__(self, original: io.TextIOWrapper) -> None:
        # Kept whole, since a text stream closes its buffer when it is collected.
        self._original = original
        self.name = original.name
        self.raw = getattr(original.buffer, "raw", original.buffer)
        self.reset()

    def reset(self) -> None:
        # Re-entrant, as a signal handler or a finalizer may print.
        self._lock = threading.RLock()
        self._tagger = LineTagger()
        self._unwritten: dict[bytes, bytes] = {}
        self._swept: set[bytes] = set()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._original.fileno()

    def write(self, data: bytes) -> int:
        request_id, given = _scope.get().request_id, bytes(memoryview(data))
        with self._lock:
            text = self._unwritten[request_id] = self._unwritten.get(request_id, b"") + given
            if _written.empty():
                _written.put(None)
            # PYTHONUNBUFFERED is what makes the original write through.
            if len(text) >= io.DEFAULT_BUFFER_SIZE or self._original.write_through:
                self._flush(request_id)
        return len(given)

    def flush(self) -> None:
        with self._lock:
            self._flush(_scope.get().request_id)

    def finish_line(self, request_id: bytes) -> None:
        # Looked at first, so that a call that wrote nothing never waits for one whose write is held up.
        if request_id not in self._unwritten and not self._tagger.has_unfinished_line(request_id):
            return
        # The function may have closed the descriptor.
        with self._lock, contextlib.suppress(OSError, ValueError):
            self._flush(request_id)
            if self._tagger.has_unfinished_line(request_id):
                self._emit(request_id, b"\n")

    def sweep(self) -> bool:
        """Says whether any text is still held."""
        with self._lock:
            while self._swept:
                with contextlib.suppress(OSError, ValueError):
                    self._flush(self._swept.pop())
            self._swept.update(self._unwritten)
            return bool(self._swept)

    def _flush(self, request_id: bytes) -> None:
        self._swept.discard(request_id)
        if text := self._unwritten.pop(request_id, b""):
            self._emit(request_id, text)

    def _emit(self, request_id: bytes, text: bytes) -> None:
        self._original.buffer.write(self._tagger.tag(request_id, shorten_frames(text)))
        self._original.buffer.flush()


_NO_CALL = CallScope()
_scope: ContextVar[CallScope] = ContextVar("tenantry_call", default=_NO_CALL)
_buffers: list[TaggingBuffer] = []
# Unlike an Event, it is safe in a signal handler.
_written: SimpleQueue[None] = SimpleQueue()


def current_mark() -> str:
    """The server's mark of the call on whose behalf the running code runs, if that is known."""
    return _scope.get().mark


def tag_output() -> None:
    sys.stdout = sys.__stdout__ = _tagged(sys.stdout)
    sys.stderr = sys.__stderr__ = _tagged(sys.stderr)
    os.register_at_fork(after_in_child=_leave_calls)
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    while True:
        _written.get()
        time.sleep(SWEEP_SECONDS)
        for buffer in _buffers:
            if buffer.sweep() and _written.empty():
                _written.put(None)


def _tagged(original: io.TextIOWrapper) -> io.TextIOWrapper:
    buffer = TaggingBuffer(original)
    _buffers.append(buffer)
    stream = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=True, write_through=True)
    stream.mode = original.mode
    return stream


def _leave_calls() -> None:
    """A forked process may go on to work for other calls, and the thread that held a lock is not in it."""
    _scope.set(_NO_CALL)
    for buffer in _buffers:
        buffer.reset()
