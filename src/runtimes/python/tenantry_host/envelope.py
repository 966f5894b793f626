"""Lambda's form of an answer: a dict with a statusCode."""

import binascii
import json
from collections.abc import Callable, Mapping

from .messages import InvalidResponseError, Response, create_response, list_headers

KEYS = {"statusCode", "headers", "multiValueHeaders", "cookies", "body", "isBase64Encoded"}
JSON = "application/json"


def is_envelope(result: object) -> bool:
    """Beyond doubt, so that data with a statusCode among its fields stays data."""
    return (
        isinstance(result, dict)
        and isinstance(status := result.get("statusCode"), int)
        and 100 <= status <= 599
        and result.keys() <= KEYS
    )


def open_envelope(envelope: Mapping[str, object], to_json: Callable[[object], str] = json.dumps) -> Response:
    try:
        status, body = int(envelope["statusCode"]), envelope.get("body")
        headers = list_headers(envelope.get("multiValueHeaders"))
        headers += [pair for pair in list_headers(envelope.get("headers")) if pair not in headers]
        headers += list_headers({"Set-Cookie": envelope.get("cookies") or []})
        if body is None:
            # Lambda would drop the other keys, and answer nothing.
            body = "" if envelope.keys() <= KEYS else envelope
        elif envelope.get("isBase64Encoded") in (True, "true"):
            body = binascii.a2b_base64(body)
        match body:
            case str():
                return create_response(status, headers, body, "text/plain; charset=utf-8")
            case bytes() | bytearray():
                return create_response(status, headers, bytes(body), "application/octet-stream")
        return create_response(status, headers, to_json(body), JSON)
    except (TypeError, ValueError, LookupError) as error:
        raise InvalidResponseError(str(error)) from error
