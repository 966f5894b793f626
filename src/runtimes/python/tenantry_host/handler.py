"""Calls a handler with what it asks for: nothing, or an event and a context."""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote

from .messages import LoadError, Request
from .shapes import is_async, positional_parameters

PATH_PARAMETER_PREFIX = "x-fission-params-"
RAW_BODY = "raw_body"

Invoke = Callable[[Request], object]


class Event(dict):
    """Has the raw body without listing it, since bytes would keep the event from being written as JSON."""

    raw_body = b""

    def __missing__(self, key: str) -> bytes:
        if key != RAW_BODY:
            raise KeyError(key)
        return self.raw_body

    def __contains__(self, key: object) -> bool:
        return key == RAW_BODY or super().__contains__(key)

    def get(self, key: str, default: object = None) -> object:
        return super().get(key, self.raw_body if key == RAW_BODY else default)


def bind_handler(handler: Callable[..., object], name: str) -> Invoke:
    makers = {"event": create_event, "context": create_context}
    # A parameter with a default keeps it, as it does in Fission, unless its name asks for more.
    wanted = [each for each in positional_parameters(handler) if each.default is each.empty or each.name in makers]
    if len(wanted) > len(makers):
        raise LoadError(f'"{name}" needs {len(wanted)} arguments. A handler takes none, or (event, context).')
    used_makers = list(makers.values())[: len(wanted)]
    run = awaiting(handler)
    return lambda request: run(*(make(request) for make in used_makers))


def awaiting(handler: Callable[..., object]) -> Callable[..., object]:
    # asyncio is slow to import, and seldom needed.
    if is_async(handler) or inspect.isasyncgenfunction(handler):
        from .event_loop import adopt_loop_of_import

        adopt_loop_of_import()

    def run(*arguments: object) -> object:
        result = handler(*arguments)
        if inspect.isawaitable(result):
            from .event_loop import wait_for

            return wait_for(result)
        return result

    return run


def create_event(request: Request) -> Event:
    event = Event(
        method=request.method,
        path=unquote(request.path),
        query=dict(parse_qsl(request.query, keep_blank_values=True)),
        headers=request.headers,
        params={name.lower(): value for name, value in path_parameters(request).items()},
        body=None,
    )
    if request.body:
        from .request_body import parse_body

        event.raw_body, event["body"] = request.body, parse_body(request)
    return event


def path_parameters(request: Request) -> dict[str, str]:
    return {
        name[len(PATH_PARAMETER_PREFIX) :]: value.encode("latin-1").decode(errors="replace")
        for name, value in request.fields
        if name.lower().startswith(PATH_PARAMETER_PREFIX)
    }


def create_context(request: Request) -> SimpleNamespace:
    return SimpleNamespace(
        function_name=request.headers.get("x-fission-function-name"),
        namespace=request.headers.get("x-fission-function-namespace"),
        request_id=request.headers.get("x-request-id"),
    )
