"""Loads code in its style."""

import importlib.util
import os
import re
import socket
import sys
from collections import namedtuple
from collections.abc import Callable
from pathlib import Path

from .code_folder import enter_folder
from .entrypoint import DEFAULTS, load_entry
from .handler import bind_handler
from .messages import Call, LoadError
from .results import to_response
from .shapes import interface_of
from .traces import name_files_after

FLASK_IMPORT = re.compile(rb"^[ \t]*(from|import) flask\b", re.MULTILINE)


class Target(namedtuple("Target", "code_path entrypoint style")):
    code_path: Path
    entrypoint: str
    style: str


class App(namedtuple("App", "serve")):
    # Serves on the socket until SIGTERM. It calls back once the app has started, and raises if it cannot.
    serve: Callable[[socket.socket, Callable[[], None]], None]


def load(target: Target) -> Call | App:
    code_path, entrypoint, style = target
    if style not in DEFAULTS:
        raise LoadError(f'Python has no style "{style}". Use --style fission, app or lambda.')
    if not code_path.exists():
        raise LoadError(f"The function's code ({code_path.name}) is missing.")
    name_files_after(code_path)
    if code_path.is_dir():
        enter_folder(code_path)
    else:
        os.chdir(code_path.parent)

    if style == "app":
        from .app_loading import load_app

        return App(load_app(code_path, entrypoint))

    if style == "lambda":
        import logging

        # Lambda's root logger has a handler, so code that was written for it sets only the level.
        logging.basicConfig(format="[%(levelname)s] %(message)s")

    root = Path.cwd()
    name, handler, source = load_entry(code_path, entrypoint, style)
    if interface := interface_of(handler):
        raise LoadError(f'"{name}" is an app ({interface}), not a handler. Deploy it with --style app.')
    if style == "lambda":
        from .lambda_call import create_lambda_call

        return create_lambda_call(handler, name)

    invoke = bind_handler(handler, name)
    if uses_flask(source):
        from .flask_call import create_flask_call

        return create_flask_call(invoke, root)
    return lambda request: to_response(invoke(request))


def uses_flask(source: Path) -> bool:
    """The source is read too, as the import may be inside the handler."""
    return "flask" in sys.modules or bool(
        FLASK_IMPORT.search(source.read_bytes()) and importlib.util.find_spec("flask")
    )
