"""Tells the server which call has made a request of a sibling, so that it can cut off a loop.

Such a request is known by the function's token, and no other is touched. Each HTTP client is changed as it is
imported, so that a function that uses none does not wait for any.
"""

import contextlib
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


def _mark_connection(connection: object, header: str | bytes, *values: object) -> None:
    """For urllib, urllib3 and requests."""
    if header.lower() in ("authorization", b"authorization") and (mark := _mark_for(values)):
        connection.putheader(MARK_HEADER, mark)


def _mark_httpcore(request: object, *_args: object) -> None:
    """For httpx, whose own requests may be kept for a later call, and pass their headers on to a redirect."""
    headers = {name.lower(): value for name, value in request.headers}
    if mark := _mark_for(headers.get(b"authorization")):
        request.headers.append((MARK_HEADER.encode(), mark.encode()))


def _mark_aiohttp(request: object, *_args: object) -> None:
    if mark := _mark_for(request.headers.get("authorization")):
        request.headers.setdefault(MARK_HEADER, mark)


# By module: a class, its method, and what is to run after that method.
_CHANGES = {
    "http.client": ("HTTPConnection", "putheader", _mark_connection),
    "httpcore._models": ("Request", "__init__", _mark_httpcore),
    "aiohttp.client_reqrep": ("ClientRequest", "__init__", _mark_aiohttp),
}


def _change(module: ModuleType) -> None:
    class_name, method_name, mark = _CHANGES[module.__name__]
    # Another version, or another package of the same name, may be built otherwise, and must work all the same.
    owner = getattr(module, class_name, None)
    if not (method := getattr(owner, "__dict__", {}).get(method_name)):
        return

    @functools.wraps(method)
    def run_and_mark(*args: object, **kwargs: object) -> object:
        result = method(*args, **kwargs)
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            mark(*args)
        return result

    setattr(owner, method_name, run_and_mark)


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
                vars(spec.loader).pop("exec_module", None)
                _change(module)

        spec.loader.exec_module = execute_and_change
        return spec


def mark_sibling_calls() -> None:
    for name in _CHANGES.keys() & sys.modules.keys():
        _change(sys.modules[name])
    sys.meta_path.insert(0, _ClientFinder)
