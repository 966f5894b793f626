"""Marks one stream's text as src/workloads/call-tags.ts describes. Text of no known call has an empty id."""

SEPARATOR = b"\x1f"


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
        return start + text

    def _leave_line(self) -> bytes:
        if not self._open:
            return b"" if self._open is None else b"\n"
        self._set_aside.add(self._open)
        return SEPARATOR + b"\n"

    def _enter_line(self, request_id: bytes) -> bytes:
        kind = b"+" if request_id in self._set_aside else b" "
        self._set_aside.discard(request_id)
        return request_id and b"%b[%b]%b" % (SEPARATOR, request_id, kind)
