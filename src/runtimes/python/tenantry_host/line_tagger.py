"""Marks one stream's text as src/workloads/call-tags.ts describes. Text of no known call has an empty id."""

import re

SEPARATOR = b"\x1f"
CUT_CHARACTER = re.compile(rb"([\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})\Z")


class LineTagger:
    def __init__(self) -> None:
        # Whose line the stream is in the middle of.
        self._open: bytes | None = None
        self._set_aside: set[bytes] = set()

    def has_unfinished_line(self, request_id: bytes) -> bool:
        return self._open == request_id or request_id in self._set_aside

    def tag(self, request_id: bytes, text: bytes) -> bytes:
        start = b"" if self._open == request_id else self._leave_line() + self._enter_line(request_id)
        self._open = None if text.endswith(b"\n") else request_id
        text = text.replace(SEPARATOR, b"^_")
        if request_id:
            text = text[:-1].replace(b"\n", b"\n%b[%b] " % (SEPARATOR, request_id)) + text[-1:]
        return start + text + (b"" if CUT_CHARACTER.search(text[-3:]) else self._leave_line())

    def _leave_line(self) -> bytes:
        if self._open is None:
            return b""
        self._set_aside.add(self._open)
        self._open = None
        return SEPARATOR + b"\n"

    def _enter_line(self, request_id: bytes) -> bytes:
        if request_id in self._set_aside:
            self._set_aside.remove(request_id)
            return b"%b[%b]+" % (SEPARATOR, request_id)
        return request_id and b"%b[%b] " % (SEPARATOR, request_id)
