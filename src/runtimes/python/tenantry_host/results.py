"""The return values that Flask accepts, for functions that do not use Flask."""

import json
from collections.abc import Iterator, Mapping

from .messages import InvalidResponseError, Response

HTML = "text/html; charset=utf-8"


def to_response(result: object) -> Response:
    match result:
        case tuple((body, status, headers)):
            pass
        case tuple((body, Mapping() | list() | tuple() as headers)):
            status = 200
        case tuple((body, status)):
            headers = ()
        case _:
            body, status, headers = result, 200, ()
    try:
        content, content_type = encode_body(body)
        pairs = list_headers(headers)
        # A status may come with its reason, as in "404 Not Found".
        code = int(status.partition(" ")[0]) if isinstance(status, str) else status
    except (TypeError, ValueError) as error:
        raise InvalidResponseError(str(error)) from error
    if all(name.lower() != "content-type" for name, _ in pairs):
        pairs.append(("Content-Type", content_type))
    return Response(code, pairs, content)


def encode_body(body: object) -> tuple[bytes | Iterator[bytes], str]:
    match body:
        case str():
            return body.encode(), HTML
        case bytes() | bytearray():
            return bytes(body), "application/octet-stream"
        case dict() | list():
            return json.dumps(body, separators=(",", ":")).encode(), "application/json"
        case Iterator():
            return (piece.encode() if isinstance(piece, str) else piece for piece in body), HTML
    raise TypeError(f"The body must be a str, bytes, dict, list or iterator, not {type(body).__name__}.")


def list_headers(headers: object) -> list[tuple[str, str]]:
    return [
        (str(name), str(value))
        for name, values in (headers.items() if isinstance(headers, Mapping) else headers or ())
        for value in (values if isinstance(values, list | tuple) else [values])
    ]
