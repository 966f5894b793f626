"""What went wrong in loading and where, in the author's terms."""

import os
import re
import traceback
from collections.abc import Iterable
from pathlib import Path

from .code_folder import is_own_file
from .traces import CodePlace

MAX_LISTED = 20
MAX_MESSAGE_LENGTH = 2000
ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"(=])(/[^\s'"()/]+)[^\s'"()]*""")


class LoadError(Exception):
    """A failure that the host found itself, already worded for the function's author."""


def format_list(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - MAX_LISTED} more" if len(ordered) > MAX_LISTED else ""
    return ", ".join(ordered[:MAX_LISTED]) + more or "none"


def describe_load_failure(error: BaseException, code_path: Path) -> str:
    """One paragraph that names no absolute path of this machine."""
    if isinstance(error, LoadError):
        return str(error)
    code = CodePlace(code_path)
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        text = str(error.msg)
    elif isinstance(error, ImportError) and error.path:
        # The module that lacks a name is named already, and its file may be the system's.
        text = text.replace(f" ({error.path})", "")
    inside = [(file, line) for file, line in places if file.startswith(code.prefix)]
    # The author's own last line says more than one in a package that it called.
    inside.sort(key=lambda place: is_own_file(code_path, place[0]))
    where = f" ({code.shorten(inside[-1][0])}:{inside[-1][1]})" if inside else ""
    message = " ".join(ABSOLUTE_PATH.sub(hide_path, code.shorten(text)).split())
    return f"{type(error).__name__}: {message[:MAX_MESSAGE_LENGTH]}{where}"


def hide_path(path: re.Match[str]) -> str:
    """Leaves alone what only looks like a path, such as the route /api/users."""
    return Path(path[0]).name if os.path.exists(path[1]) else path[0]
