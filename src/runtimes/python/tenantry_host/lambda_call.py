"""Calls a handler as API Gateway and Lambda do, with version 2 of the payload."""

import base64
import contextlib
import functools
import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

from .envelope import JSON, open_envelope
from .handler import awaiting, path_parameters
from .messages import Call, InvalidResponseError, LoadError, Request, Response, create_response
from .request_body import is_json, media_type_of
from .shapes import accepts

# Lambda's own longest, for a call that comes with no deadline.
DEFAULT_TIMEOUT_MS = 900_000
TEXT_ENDINGS = ("/xml", "+xml", "/javascript", "/graphql", "/yaml")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_thread = threading.local()


def create_lambda_call(handler: Callable[..., object], name: str) -> Call:
    if not accepts(handler, 2):
        raise LoadError(f'"{name}" does not take (event, context), as Lambda\'s handlers do. Try --style fission.')
    run = awaiting(handler)

    def call(request: Request) -> Response:
        give_thread_a_loop()
        return to_response(run(create_event(request), create_context(request)))

    return call


def give_thread_a_loop() -> None:
    """Lambda calls on the main thread, where adapters such as Mangum count on asyncio.get_event_loop()."""
    if (asyncio := sys.modules.get("asyncio")) and not hasattr(_thread, "loop"):
        _thread.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(_thread.loop)


def create_event(request: Request) -> dict[str, object]:
    headers = comma_joined((name.lower(), value) for name, value in request.fields if name.lower() != "cookie")
    host, now = headers.get("host", ""), time.time()
    utc = time.gmtime(now)
    # API Gateway leaves out what is empty.
    optional = {
        "cookies": [cookie for each in request.headers.get("cookie", "").split(";") if (cookie := each.strip())],
        "queryStringParameters": comma_joined(parse_qsl(request.query, keep_blank_values=True)),
        "pathParameters": path_parameters(request),
    }
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": request.path,
        "rawQueryString": request.query,
        "headers": headers,
        **{key: value for key, value in optional.items() if value},
        "requestContext": {
            "accountId": headers.get("x-fission-function-namespace", ""),
            "apiId": headers.get("x-fission-function-name", ""),
            "domainName": host,
            "domainPrefix": re.split("[.:]", host)[0],
            "http": {
                "method": request.method,
                "path": request.path,
                "protocol": "HTTP/1.1",
                "sourceIp": headers.get("x-real-ip", ""),
                "userAgent": headers.get("user-agent", ""),
            },
            "requestId": headers.get("x-request-id", ""),
            "routeKey": "$default",
            "stage": "$default",
            "time": time.strftime(f"%d/{MONTHS[utc.tm_mon - 1]}/%Y:%H:%M:%S +0000", utc),
            "timeEpoch": int(now * 1000),
        },
        **describe_body(request),
    }


def comma_joined(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in pairs:
        joined[name] = f"{joined[name]},{value}" if name in joined else value
    return joined


def describe_body(request: Request) -> dict[str, object]:
    """Text only where that loses no byte."""
    if not request.body:
        return {"isBase64Encoded": False}
    media_type = media_type_of(request)
    is_text = is_json(media_type) or media_type.startswith("text/") or media_type.endswith(TEXT_ENDINGS)
    if is_text and "content-encoding" not in request.headers:
        with contextlib.suppress(UnicodeDecodeError):
            return {"body": request.body.decode(), "isBase64Encoded": False}
    return {"body": base64.b64encode(request.body).decode(), "isBase64Encoded": True}


def create_context(request: Request) -> SimpleNamespace:
    name, tenant = (request.headers.get(f"x-fission-function-{field}", "") for field in ("name", "namespace"))
    stated = request.headers.get("x-fission-deadline", "")
    deadline = int(stated) if stated.isdecimal() else time.time() * 1000 + DEFAULT_TIMEOUT_MS
    return SimpleNamespace(
        aws_request_id=request.headers.get("x-request-id", ""),
        function_name=name,
        function_version="$LATEST",
        invoked_function_arn=f"arn:aws:lambda:tenantry:{tenant}:function:{name}",
        memory_limit_in_mb=str(memory_limit() // 2**20),
        log_group_name=f"/aws/lambda/{name}",
        log_stream_name=name,
        identity=SimpleNamespace(cognito_identity_id=None, cognito_identity_pool_id=None),
        client_context=None,
        get_remaining_time_in_millis=lambda: max(0, int(deadline - time.time() * 1000)),
    )


@functools.cache
def memory_limit() -> int:
    """The container's, or else all that the machine has."""
    with contextlib.suppress(OSError, ValueError):
        return int(Path("/sys/fs/cgroup/memory.max").read_text())
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def to_response(result: object) -> Response:
    if isinstance(result, dict) and "statusCode" in result:
        return open_envelope(result, to_json)
    try:
        return create_response(200, [], result if isinstance(result, str | bytes) else to_json(result), JSON)
    except (TypeError, ValueError) as error:
        raise InvalidResponseError(str(error)) from error


def to_json(value: object) -> str:
    def convert(unknown: object) -> float:
        # DynamoDB's numbers, which Lambda writes too.
        if isinstance(unknown, Decimal):
            return float(unknown)
        raise TypeError(f"Object of type {type(unknown).__name__} is not JSON serializable")

    return json.dumps(value, default=convert)
