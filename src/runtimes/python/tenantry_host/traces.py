"""Tracebacks in the author's terms: with the names of the function's files, and with no frames of its server."""

import os
import re
import sys
import traceback
import warnings
from pathlib import Path

# Inline code has no name of its own, and that of the file which holds it would mean nothing to its author.
INLINE_NAME = "main.py"
SERVER_FILE = re.compile(r"(^|.*/)(tenantry_host|uvicorn|a2wsgi)/|<frozen importlib")
STANDARD_LIBRARY = (os.path.dirname(os.__file__), "<frozen ")


class CodePlace:
    """Where the function's code is, and what its author calls that."""

    def __init__(self, code_path: Path) -> None:
        self.prefix, self.shown_as = (f"{code_path}/", "") if code_path.is_dir() else (str(code_path), INLINE_NAME)
        self._frames = [os.fsencode(f'  File "{start}') for start in (self.prefix, self.shown_as)]

    def shorten(self, text: str) -> str:
        return text.replace(self.prefix, self.shown_as)

    def shorten_frames(self, output: bytes) -> bytes:
        return output.replace(*self._frames)


_place: CodePlace | None = None


def name_files_after(code_path: Path) -> None:
    global _place
    place = _place = CodePlace(code_path)
    format_warning = warnings.formatwarning
    warnings.formatwarning = lambda *arguments, **options: place.shorten(format_warning(*arguments, **options))


def shorten_frames(output: bytes) -> bytes:
    """For the tracebacks that frameworks and loggers write by themselves."""
    return _place.shorten_frames(output) if _place else output


def log_error(title: str, error: BaseException) -> None:
    trace = traceback.TracebackException.from_exception(error)
    drop_server_frames(trace)
    text = "".join(trace.format()).replace("tenantry_host.messages.", "")
    # One write, so that concurrent traces stay apart.
    sys.stderr.write(f"{title}: {_place.shorten(text) if _place else text}")


def drop_server_frames(trace: traceback.TracebackException) -> None:
    """With them go those of the standard library that they call, such as a thread pool's."""
    kept, in_server = [], True
    for frame in trace.stack:
        file = frame.filename.removeprefix(_place.prefix) if _place else frame.filename
        is_standard = file.startswith(STANDARD_LIBRARY) and "-packages/" not in file
        in_server = bool(SERVER_FILE.match(file)) or (in_server and is_standard)
        if not in_server:
            kept.append(frame)
    trace.stack[:] = kept
    for linked in (trace.__cause__, trace.__context__, *(getattr(trace, "exceptions", None) or ())):
        if linked:
            drop_server_frames(linked)
