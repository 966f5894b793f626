"""HTTP/1.1 on one connection. http.server reads no chunked body, and importing it makes a start half as long again."""

import contextlib
import re
import socket
from collections.abc import Iterable, Iterator
from http import HTTPStatus

from .messages import MAX_BODY_BYTES, BadRequestError, BodyTooLargeError, InvalidResponseError, Request, Response

MAX_HEAD_BYTES = 64 * 1024
LINGER_SECONDS = 5
READ_BYTES = 256 * 1024
TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
FRAMING_HEADERS = {"connection", "content-length", "transfer-encoding"}
REASONS = {status.value: status.phrase for status in HTTPStatus}


class Connection:
    def __init__(self, stream: socket.socket, peer: str | None) -> None:
        self.keep_alive = True
        self.is_answering = False
        self._stream = stream
        self._reader = stream.makefile("rb")
        self._peer = peer
        self._method = ""
        self._has_unread_body = False

    def close(self) -> None:
        if self._has_unread_body:
            # Or a caller that is still sending would meet a broken connection, and not the refusal.
            with contextlib.suppress(OSError):
                self._stream.settimeout(LINGER_SECONDS)
                while self._reader.read1(READ_BYTES):
                    pass
        self._reader.close()
        self._stream.close()

    def await_request(self) -> bool:
        """False once no further request can come."""
        return self.keep_alive and bool(self._reader.peek(1))

    def read_request(self) -> Request:
        self.keep_alive = self.is_answering = False
        try:
            request_line, *lines = self._read_lines()
            self._method, target, version = request_line.split(" ")
            fields = [(name, value.strip(" \t")) for name, value in (line.split(":", 1) for line in lines)]
            headers = join_fields(fields)
            self._refuse_beyond_limit(int(headers.get("content-length", "0")))
            if headers.get("expect", "").lower() == "100-continue":
                self._stream.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
            body = self._read_body(headers)
        except ValueError as error:
            raise BadRequestError("The request is not valid HTTP.") from error
        self.keep_alive = version == "HTTP/1.1" and headers.get("connection", "").lower() != "close"
        path, _, query = target.partition("?")
        return Request(self._method, path, query, headers, fields, body, self._peer)

    def send(self, response: Response) -> None:
        """Sends nothing before the first piece of the body is there, so that an early failure can be a 500."""
        status, headers, body = response
        try:
            head = format_head(status, headers) + (b"" if self.keep_alive else b"Connection: close\r\n")
            if status in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
                self._write(head + b"\r\n")
            elif self._method == "HEAD":
                self._write(head + describe_unsent_body(response) + b"\r\n")
            elif isinstance(body, bytes):
                self._write(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))
            else:
                self._write_chunked(head + b"Transfer-Encoding: chunked\r\n\r\n", body)
        finally:
            if hasattr(body, "close"):
                body.close()

    def _write(self, data: bytes) -> None:
        self.is_answering = True
        self._stream.sendall(data)

    def _write_chunked(self, unsent: bytes, pieces: Iterable[bytes]) -> None:
        for piece in filter(None, pieces):
            self._write(b"%b%x\r\n%b\r\n" % (unsent, len(piece), piece))
            unsent = b""
        self._write(unsent + b"0\r\n\r\n")

    def _read_line(self, limit: int = MAX_HEAD_BYTES) -> str:
        line = self._reader.readline(limit)
        if not line.endswith(b"\r\n"):
            raise ValueError("The line is cut off or too long.")
        return line[:-2].decode("latin-1")

    def _read_lines(self) -> Iterator[str]:
        room = MAX_HEAD_BYTES
        while line := self._read_line(room):
            room -= len(line) + 2
            yield line

    def _read_body(self, headers: dict[str, str]) -> bytes:
        chunked = "transfer-encoding" in headers
        body = bytearray()
        for piece in self._read_chunks() if chunked else self._read(int(headers.get("content-length", "0"))):
            body += piece
            self._refuse_beyond_limit(len(body))
        return bytes(body)

    def _refuse_beyond_limit(self, size: int) -> None:
        if size > MAX_BODY_BYTES:
            self._has_unread_body = True
            raise BodyTooLargeError

    def _read_chunks(self) -> Iterator[bytes]:
        while size := int(self._read_line().partition(";")[0], 16):
            yield from self._read(size)
            self._read_line()
        _trailers = list(self._read_lines())

    def _read(self, size: int) -> Iterator[bytes]:
        while size:
            if size < 0 or not (piece := self._reader.read(min(size, READ_BYTES))):
                raise ValueError("The body does not have its declared length.")
            size -= len(piece)
            yield piece


def join_fields(fields: list[tuple[str, str]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for given_name, value in fields:
        name = given_name.lower()
        separator = "; " if name == "cookie" else ", "
        headers[name] = headers[name] + separator + value if name in headers else value
    return headers


def format_head(status: int, headers: list[tuple[str, str]]) -> bytes:
    # A 1xx status would leave the caller waiting for the real one.
    if status not in range(200, 1000):
        raise InvalidResponseError(f"The status must be a whole number from 200 to 999, not {status!r}.")
    head = f"HTTP/1.1 {int(status)} {REASONS.get(status, '')}\r\n".encode()
    for name, value in headers:
        if not TOKEN.fullmatch(name) or CONTROL_CHARACTER.search(value):
            raise InvalidResponseError(f"The header {name!r} has an invalid character.")
        if name.lower() not in FRAMING_HEADERS:
            head += encode_header(f"{name}: {value}\r\n")
    return head


def describe_unsent_body(response: Response) -> bytes:
    """For HEAD. Flask leaves the body out itself, and declares the length that it would have."""
    declared = [value for name, value in response.headers if name.lower() == "content-length" and value.isdecimal()]
    if declared or isinstance(response.body, bytes):
        return b"Content-Length: %d\r\n" % (int(declared[0]) if declared else len(response.body))
    return b"Transfer-Encoding: chunked\r\n"


def encode_header(line: str) -> bytes:
    try:
        return line.encode("latin-1")
    except UnicodeEncodeError:
        return line.encode()
