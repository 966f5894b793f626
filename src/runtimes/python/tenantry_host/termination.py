"""SIGTERM, which both the host and the function may want to hear of, and the exit that follows it."""

import atexit
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType

from .traces import log_error

Handler = Callable[[int, FrameType | None], object]


class Termination:
    """Python keeps one handler for a signal, so the host holds that place and calls the function's itself."""

    def __init__(self, on_signal: Callable[[], None]) -> None:
        self.was_signalled = False
        self._on_signal = on_signal
        self._own_handler: Handler | None = None
        self._frame: FrameType | None = None
        signal.signal(signal.SIGTERM, self._note_signal)
        # A forked process, such as a pool's worker, has no host in it to act on the signal.
        os.register_at_fork(after_in_child=self._leave_signal)

    def take_signal_back(self) -> None:
        """For after the function's code has had the main thread, the only one that can set a handler."""
        handler = signal.signal(signal.SIGTERM, self._note_signal)
        if callable(handler) and handler != self._note_signal:
            self._own_handler = handler

    def call_own_handler(self) -> None:
        try:
            if self._own_handler:
                self._own_handler(signal.SIGTERM, self._frame)
        except SystemExit:
            # The usual last step of a handler. Calls in flight still get to finish.
            pass
        except BaseException as error:
            log_error("The SIGTERM handler failed", error)

    def exit(self) -> None:
        """A plain exit waits for the function's threads, which only a handler of its own can have told to stop."""
        if self._own_handler:
            sys.exit(0)
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)

    def _note_signal(self, _number: int, frame: FrameType | None) -> None:
        self.was_signalled = True
        self._frame = frame
        self._on_signal()

    def _leave_signal(self) -> None:
        if signal.getsignal(signal.SIGTERM) == self._note_signal:
            signal.signal(signal.SIGTERM, self._own_handler or signal.SIG_DFL)
