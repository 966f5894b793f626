"""Tells the server which call has made a request of a sibling, so that it can cut off a loop.

Such a request is known by the function's token, and no other is touched. Each HTTP client is changed as it is
imported, so that a function that uses none does not wait for any.
"""

import functools
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from .tagged_output import current_mark

MARK_HEADER = "x-fission-call"


def _mark_for(authorization: object) -> str:
    token = os.environ.get("TENANTRY_FUNCTIONS_TOKEN")
    return current_mark() if token and token in str(authorization) else ""


def _mark_connections(module: ModuleType) -> None:
    """For urllib, urllib3 and requests."""
    put_header = module.HTTPConnection.putheader

    @functools.wraps(put_header)
    def putheader(self: object, header: str | bytes, *values: object) -> None:
        put_header(self, header, *values)
        if header.lower() in ("authorization", b"authorization") and (mark := _mark_for(values)):
            put_header(self, MARK_HEADER, mark)

    module.HTTPConnection.putheader = putheader


def _mark_requests(class_name: str, module: ModuleType) -> None:
    # Another version may have it elsewhere.
    if not (request_class := getattr(module, class_name, None)):
        return
    initialize = request_class.__init__

    @functools.wraps(initialize)
    def initialize_and_mark(self: object, *args: object, **kwargs: object) -> None:
        initialize(self, *args, **kwargs)
        if mark := _mark_for(self.headers.get("authorization")):
            self.headers.setdefault(MARK_HEADER, mark)

    request_class.__init__ = initialize_and_mark


_CHANGES = {
    "http.client": _mark_connections,
    "httpx._models": functools.partial(_mark_requests, "Request"),
    "aiohttp.client_reqrep": functools.partial(_mark_requests, "ClientRequest"),
}


class _ClientFinder:
    @staticmethod
    def find_spec(name: str, path: list[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in _CHANGES else None
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_change(module: ModuleType) -> None:
            execute(module)
            # A zip's modules share one loader.
            if module.__name__ == name:
                _CHANGES[name](module)

        spec.loader.exec_module = execute_and_change
        return spec


def mark_sibling_calls() -> None:
    for name, change in _CHANGES.items():
        if name in sys.modules:
            change(sys.modules[name])
    sys.meta_path.insert(0, _ClientFinder)
