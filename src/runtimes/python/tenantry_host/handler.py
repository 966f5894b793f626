"""Calls a handler with what it asks for: nothing, or an event and a context."""

import inspect
import json
from collections.abc import Callable
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote

from .load_failure import LoadError
from .messages import BadRequestError, Request

PATH_PARAMETER_PREFIX = "x-fission-params-"

Invoke = Callable[[Request], object]


def bind_handler(handler: Callable[..., object], name: str) -> Invoke:
    makers = {"event": create_event, "context": create_context}
    # A parameter with a default keeps it, as it does in Fission, unless its name asks for more.
    wanted = [
        parameter
        for parameter in inspect.signature(handler).parameters.values()
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        and (parameter.default is parameter.empty or parameter.name in makers)
    ]
    if len(wanted) > len(makers):
        raise LoadError(f'"{name}" needs {len(wanted)} arguments. A handler takes none, or (event, context).')
    used_makers = list(makers.values())[: len(wanted)]

    def invoke(request: Request) -> object:
        result = handler(*(make(request) for make in used_makers))
        if inspect.iscoroutine(result):
            import asyncio  # Slow to import, and seldom needed.

            return asyncio.run(result)
        return result

    return invoke


def create_event(request: Request) -> dict[str, object]:
    return {
        "method": request.method,
        "path": unquote(request.path),
        "query": dict(parse_qsl(request.query, keep_blank_values=True)),
        "headers": request.headers,
        "params": {
            name.removeprefix(PATH_PARAMETER_PREFIX): value.encode("latin-1").decode(errors="replace")
            for name, value in request.headers.items()
            if name.startswith(PATH_PARAMETER_PREFIX)
        },
        "body": parse_body(request),
    }


def create_context(request: Request) -> SimpleNamespace:
    return SimpleNamespace(
        function_name=request.headers.get("x-fission-function-name"),
        namespace=request.headers.get("x-fission-function-namespace"),
        request_id=request.headers.get("x-request-id"),
    )


def parse_body(request: Request) -> object:
    if not request.body:
        return None
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json" or media_type.endswith("+json"):
        try:
            return json.loads(request.body)
        except ValueError as error:
            raise BadRequestError(f"The request body could not be read: {error}") from error
    if media_type == "application/x-www-form-urlencoded":
        return dict(parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True))
    return request.body.decode(errors="replace") if media_type.startswith("text/") else request.body
