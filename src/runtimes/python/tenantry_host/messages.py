"""Requests and responses, apart from how they travel."""

import codecs
import re
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator

from .traces import log_error

MAX_BODY_BYTES = 32 * 2**20
V1_PATH = "/specialize"
SPECIALIZE_PATHS = (V1_PATH, "/v2/specialize")
CHARSET = re.compile(r';\s*charset\s*=\s*"?([^\s";]+)', re.IGNORECASE)
# Python has these among its encodings, but no text is sent in them, and some take quadratic time.
NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}


class Request(namedtuple("Request", "method path query headers fields body peer")):
    method: str
    path: str
    query: str
    # Names are in lower case, and values in Latin-1 as WSGI has them.
    headers: dict[str, str]
    # The same, one by one and with their names as they were sent.
    fields: list[tuple[str, str]]
    body: bytes
    # The caller's address, or None on a unix socket.
    peer: str | None


class Response(namedtuple("Response", "status headers body")):
    status: int
    headers: list[tuple[str, str]]
    body: bytes | Iterable[bytes]


Call = Callable[[Request], Response]


class BadRequestError(Exception):
    """The caller's mistake, already worded for the caller."""

    def __init__(self, text: str, status: int = 400) -> None:
        super().__init__(text)
        self.response = text_response(status, text)


class BodyTooLargeError(BadRequestError):
    def __init__(self) -> None:
        super().__init__(f"The request body is larger than {MAX_BODY_BYTES // 2**20} MB.", 413)


class LoadError(Exception):
    """A failure that the host found itself, already worded for the function's author."""


class InvalidResponseError(Exception):
    """The function answered with something that cannot be sent."""


def text_response(status: int, text: str) -> Response:
    return Response(status, [("Content-Type", "text/plain; charset=utf-8")], text.encode(errors="replace"))


ALREADY_SPECIALIZED = text_response(400, "This host has already been specialized.")


def charset_in(content_type: str) -> str | None:
    """Raises LookupError if Python does not know it."""
    if not (named := CHARSET.search(content_type)):
        return None
    if codecs.lookup(named[1]).name in NOT_CHARSETS:
        raise LookupError(f"unknown encoding: {named[1]}")
    return named[1]


def list_headers(headers: object) -> list[tuple[str, str]]:
    def text(value: object) -> str:
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)

    return [
        (text(name), text(value))
        for name, values in (headers.items() if hasattr(headers, "items") else headers or ())
        for value in (values if isinstance(values, list | tuple) else [values])
    ]


def create_response(
    status: int, headers: list[tuple[str, str]], body: str | bytes | Iterator[str | bytes], usual_type: str
) -> Response:
    """Text is sent in the charset that the headers name."""
    content_type = next((value for name, value in headers if name.lower() == "content-type"), None)
    if content_type is None:
        headers = [*headers, ("Content-Type", usual_type)]

    def encode(piece: str | bytes) -> bytes:
        return piece.encode(charset_in(content_type or "") or "utf-8") if isinstance(piece, str) else piece

    return Response(status, headers, (encode(piece) for piece in body) if isinstance(body, Iterator) else encode(body))


def failure_response(error: BaseException) -> Response:
    """The cause goes to the log alone, as callers may be strangers to the function's author."""
    if isinstance(error, BadRequestError):
        return error.response
    log_error("The function failed", error)
    if isinstance(error, InvalidResponseError):
        return text_response(500, "The function returned an invalid response. Its log has the details.")
    return text_response(500, "Internal server error")
