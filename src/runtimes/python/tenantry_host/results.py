"""The return values that Flask accepts, for functions that do not use Flask."""

import json
from collections.abc import AsyncIterator, Iterator

from .envelope import JSON, is_envelope, open_envelope
from .messages import InvalidResponseError, Response, create_response, list_headers

HTML = "text/html; charset=utf-8"


def to_response(result: object) -> Response:
    match result:
        case dict() if is_envelope(result):
            return open_envelope(result)
        case tuple((body, status, headers)):
            pass
        case tuple((body, int() | str() as status)):
            headers = ()
        case tuple((body, headers)) if headers is not None:
            status = 200
        case _:
            body, status, headers = result, 200, ()
    try:
        # A status may come with its reason, as in "404 Not Found".
        code = int(status.partition(" ")[0]) if isinstance(status, str) else status
        return create_response(code, list_headers(headers), *content_of(body))
    except (TypeError, ValueError, LookupError) as error:
        raise InvalidResponseError(str(error)) from error


def content_of(body: object) -> tuple[str | bytes | Iterator[str | bytes], str]:
    match body:
        case str() | Iterator():
            return body, HTML
        case bytes() | bytearray():
            return bytes(body), "application/octet-stream"
        case dict() | list():
            return json.dumps(body, separators=(",", ":")), JSON
        case AsyncIterator():
            from .event_loop import pieces_of

            return pieces_of(body), HTML
    raise TypeError(f"The body must be a str, bytes, dict, list or iterator, not {type(body).__name__}.")
