"""Fission's specialize protocol."""

import json
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from .load import load_call
from .load_failure import describe_load_failure
from .messages import BadRequestError, Call, Request, Response, log_error, text_response

V1_PATH = "/specialize"
V2_PATH = "/v2/specialize"
V1_CODE_PATH = Path("/userfunc/user")
ALREADY_SPECIALIZED = text_response(400, "This host has already been specialized.")


class Specialization:
    """A host gets one attempt, since even a failed load may leave traces that the next function must not meet."""

    def __init__(
        self, run_on_main_thread: Callable[[Callable[[], None]], None], after_load: Callable[[], None]
    ) -> None:
        self._run_on_main_thread = run_on_main_thread
        self._after_load = after_load
        self._attempt = threading.Lock()
        self._call: Call | None = None
        self._failed = False

    def answer(self, request: Request) -> Response:
        if request.method == "POST" and request.path in (V1_PATH, V2_PATH):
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
        code_path, entrypoint, variables = read_target(request)
        if not self._attempt.acquire(blocking=False):
            return ALREADY_SPECIALIZED
        os.environ.update(variables)
        time.tzset()
        # Modules expect to be imported there: only it may set signal handlers, for example.
        outcome: SimpleQueue[Response] = SimpleQueue()
        self._run_on_main_thread(lambda: outcome.put(self._load(code_path, entrypoint)))
        return outcome.get()

    def _load(self, code_path: Path, entrypoint: str) -> Response:
        try:
            self._call = load_call(code_path, entrypoint)
        except BaseException as error:
            self._failed = True
            log_error("The function failed to load", error)
            return text_response(500, describe_load_failure(error, code_path))
        finally:
            self._after_load()
        return Response(202, [], b"")


def is_loopback(address: str) -> bool:
    return address == "::1" or address.removeprefix("::ffff:").startswith("127.")


def read_target(request: Request) -> tuple[Path, str, dict[str, str]]:
    if request.path == V1_PATH:
        return V1_CODE_PATH, "", {}
    try:
        target = json.loads(request.body)
    except ValueError:
        target = None
    match target:
        case {"filepath": str(filepath)} if filepath and isinstance(target.get("functionName"), str | None):
            return Path(filepath).absolute(), target.get("functionName") or "", target.get("variables") or {}
    raise BadRequestError("Expected JSON with a filepath and, optionally, a functionName.")
