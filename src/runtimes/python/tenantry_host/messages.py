"""Requests and responses, apart from how they travel."""

import sys
import traceback
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Request(NamedTuple):
    method: str
    path: str
    query: str
    # Names are in lower case, and values in Latin-1 as WSGI has them.
    headers: dict[str, str]
    body: bytes
    # The caller's address, or None on a unix socket.
    peer: str | None


class Response(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes | Iterable[bytes]


Call = Callable[[Request], Response]


class BadRequestError(Exception):
    """The caller's mistake, already worded for the caller."""

    def __init__(self, text: str, status: int = 400) -> None:
        super().__init__(text)
        self.response = text_response(status, text)


class InvalidResponseError(Exception):
    """The function answered with something that cannot be sent."""


def text_response(status: int, text: str) -> Response:
    return Response(status, [("Content-Type", "text/plain; charset=utf-8")], text.encode(errors="replace"))


def log_error(title: str, error: BaseException) -> None:
    # One write, so that concurrent traces stay apart.
    sys.stderr.write(f"{title}: {''.join(traceback.format_exception(error))}")


def failure_response(error: BaseException) -> Response:
    """The cause goes to the log alone, as callers may be strangers to the function's author."""
    if isinstance(error, BadRequestError):
        return error.response
    log_error("The function failed", error)
    if isinstance(error, InvalidResponseError):
        return text_response(500, "The function returned an invalid response. Its log has the details.")
    return text_response(500, "Internal server error")
