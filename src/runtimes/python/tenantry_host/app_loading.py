"""Imports an app, and the server that the build brought or the project has."""

import contextlib
import functools
import importlib.util
import os
import socket
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from .entrypoint import load_entry
from .messages import LoadError
from .shapes import accepts, interface_of, is_async, positional_parameters


def load_app(code_path: Path, entrypoint: str) -> Callable[[socket.socket, Callable[[], None]], None]:
    require("uvicorn")
    from . import app_server

    # First, so that the app's own logging settings win.
    app_server.configure_logging()
    with own_server_disabled():
        name, app, _source = load_entry(code_path, entrypoint, "app")
    if "django.core.handlers.base" in sys.modules:
        from .django_links import follow_prefix_of_each_call

        follow_prefix_of_each_call()
    if (interface_of(app) or likely_interface(app, name)) == "WSGI":
        require("a2wsgi")
        from .wsgi import as_asgi

        app = as_asgi(app)
    return functools.partial(app_server.serve, app)


def require(package: str) -> None:
    if not importlib.util.find_spec(package):
        raise LoadError(f"The app needs {package}, which is not installed. Let the server build it, or ship that too.")


def likely_interface(app: object, name: str) -> str:
    """For an app that has named its parameters in its own way."""
    if [parameter.name for parameter in positional_parameters(app)][:1] == ["event"]:
        raise LoadError(f'"{name}" is a handler, not an app. Deploy it with --style lambda or --style fission.')
    if accepts(app, 3) and (is_async(app) or not accepts(app, 2)):
        return "ASGI"
    if accepts(app, 2) and not is_async(app):
        return "WSGI"
    raise LoadError(
        f'"{name}" is neither a WSGI nor an ASGI app. If it makes one, end the entrypoint with ":{name}()". '
        "If it is a handler, deploy it with --style fission."
    )


@contextlib.contextmanager
def own_server_disabled() -> Iterator[None]:
    """A file that ends in `app.run()` or `uvicorn.run(app)` would never finish loading."""
    import uvicorn

    usual_run, uvicorn.run = uvicorn.run, lambda *_args, **_options: None
    os.environ["FLASK_RUN_FROM_CLI"] = "true"
    try:
        yield
    finally:
        uvicorn.run = usual_run
        os.environ.pop("FLASK_RUN_FROM_CLI", None)
