"""What went wrong in loading and where, in the author's terms."""

import inspect
import os
import re
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from .code_folder import is_own_file
from .messages import LoadError
from .shapes import interface_of
from .traces import CodePlace

MAX_LISTED = 20
MAX_MESSAGE_LENGTH = 2000
ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"(=])(/[^\s'"()/]+)[^\s'"()]*""")


def format_list(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - MAX_LISTED} more" if len(ordered) > MAX_LISTED else ""
    return ", ".join(ordered[:MAX_LISTED]) + more or "none"


def describe_missing_module(root: Path, module_name: str) -> str:
    # One level down shows the usual mistake: zipping the folder instead of its contents.
    files = [path for pattern in ("*", "*/*.py") for path in root.glob(pattern) if path.is_file()]
    found = format_list(str(path.relative_to(root)) for path in files)
    return f'The archive has no module "{module_name}". Files found: {found}.'


def describe_missing_name(label: str, module: ModuleType, name: str, style: str) -> str:
    functions = [key for key, value in vars(module).items() if inspect.isfunction(value)]
    apps = [key for key in ("app", "application", "api") if interface_of(vars(module).get(key))]
    if style == "app":
        missing = f'{label} has no app named "{name}".'
        if "create_app" in functions and not apps:
            return f'{missing} For its factory, end the entrypoint with ":create_app()".'
    else:
        missing = f'{label} has no function named "{name}". Functions found: {format_list(functions)}.'
    if apps:
        return f'{missing} "{apps[0]}" is an app: name it in the entrypoint, with --style app.'
    if "lambda_handler" in functions and style != "lambda":
        return f"{missing} For lambda_handler, use --style lambda."
    if "main" in functions and style != "fission":
        return f"{missing} For main, use --style fission."
    return missing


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
