"""Fission's specialize protocol."""

import json
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from .load import App, Target, load
from .messages import (
    ALREADY_SPECIALIZED,
    SPECIALIZE_PATHS,
    V1_PATH,
    BadRequestError,
    Call,
    Request,
    Response,
    text_response,
)
from .traces import log_error

V1_CODE_PATH = Path("/userfunc/user")
ACCEPTED = Response(202, [], b"")


class Specialization:
    """A host gets one attempt, since even a failed load may leave traces that the next function must not meet."""

    def __init__(
        self,
        run_on_main_thread: Callable[[Callable[[], None]], None],
        after_load: Callable[[], None],
        serve_app: Callable[[App, Callable[[], None]], None],
    ) -> None:
        self._run_on_main_thread = run_on_main_thread
        self._after_load = after_load
        self._serve_app = serve_app
        self._attempt = threading.Lock()
        self._outcome: SimpleQueue[Response] = SimpleQueue()
        self._call: Call | None = None
        self._failed = False
        self._app_started = False

    def has_handler(self) -> bool:
        return self._call is not None

    def answer(self, request: Request) -> Response:
        if request.method == "POST" and request.path in SPECIALIZE_PATHS:
            return self._specialize(request)
        if self._call:
            return self._call(request)
        if self._failed:
            return text_response(500, "The function failed to load.")
        if request.path == "/healthz":
            return text_response(200, "ok")
        return text_response(500, "This host has no function loaded yet.")

    def _specialize(self, request: Request) -> Response:
        if self._attempt.locked():
            return ALREADY_SPECIALIZED
        # On TCP, other pods can reach the host, and only the fetcher beside it may choose its code.
        if request.peer is not None and not is_loopback(request.peer):
            return text_response(403, "Only a loopback peer may specialize this host.")
        target, variables = read_target(request)
        if not self._attempt.acquire(blocking=False):
            return ALREADY_SPECIALIZED
        os.environ.update(variables)
        time.tzset()
        # Modules expect to be imported there: only it may set signal handlers, for example.
        self._run_on_main_thread(lambda: self._load(target))
        return self._outcome.get()

    def _load(self, target: Target) -> None:
        try:
            try:
                loaded = load(target)
            finally:
                self._after_load()
            if isinstance(loaded, App):
                self._serve_app(loaded, self._accept_app)
            else:
                self._call = loaded
                self._outcome.put(ACCEPTED)
        except BaseException as error:
            if self._app_started:
                raise
            from .load_failure import describe_load_failure

            self._failed = True
            log_error("The function failed to load", error)
            self._outcome.put(text_response(500, describe_load_failure(error, target.code_path)))

    def _accept_app(self) -> None:
        self._app_started = True
        self._outcome.put(ACCEPTED)


def is_loopback(address: str) -> bool:
    return address == "::1" or address.removeprefix("::ffff:").startswith("127.")


def read_target(request: Request) -> tuple[Target, dict[str, str]]:
    if request.path == V1_PATH:
        return Target(V1_CODE_PATH, "", "fission"), {}
    try:
        asked = json.loads(request.body)
    except ValueError:
        asked = None
    match asked:
        case {"filepath": str(filepath)} if filepath and isinstance(asked.get("functionName"), str | None):
            style = str(asked.get("style") or "fission")
            target = Target(Path(filepath).resolve(), asked.get("functionName") or "", style)
            return target, asked.get("variables") or {}
    raise BadRequestError("Expected JSON with a filepath and, optionally, a functionName.")
