"""Finds and imports the handler that an entrypoint names."""

import importlib
import importlib.util
import inspect
import re
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from .flask_call import create_flask_call
from .handler import bind_handler
from .load_failure import LoadError, format_list
from .messages import Call
from .results import to_response

DEFAULT_NAME = "main"
FLASK_IMPORT = re.compile(rb"^[ \t]*(from|import) flask\b", re.MULTILINE)


def load_call(code_path: Path, entrypoint: str) -> Call:
    """`entrypoint` is `package.module.function`. For inline code, only its last part counts."""
    module_name, _, function_name = entrypoint.strip().removeprefix("./").replace("/", ".").rpartition(".")
    module_name, function_name = module_name or DEFAULT_NAME, function_name or DEFAULT_NAME
    if code_path.is_dir():
        source = find_source(code_path, module_name)
        label = str(source.relative_to(code_path))
        add_to_import_path(code_path)
        module = importlib.import_module(module_name) if "." in module_name else import_file(module_name, source)
    elif code_path.is_file():
        source, label = code_path, "The code"
        module = import_file(DEFAULT_NAME, source)
    else:
        raise LoadError(f"The function's code ({code_path.name}) is missing.")

    handler = getattr(module, function_name, None)
    if not callable(handler):
        found = format_list(name for name, value in vars(module).items() if inspect.isfunction(value))
        raise LoadError(f'{label} has no function named "{function_name}". Functions found: {found}.')
    invoke = bind_handler(handler, function_name)
    if uses_flask(source):
        return create_flask_call(invoke, root=code_path if code_path.is_dir() else code_path.parent)
    return lambda request: to_response(invoke(request))


def find_source(directory: Path, module_name: str) -> Path:
    stem = directory.joinpath(*module_name.split("."))
    for source in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        if source.is_relative_to(directory) and source.is_file():
            return source
    # One level down shows the usual mistake: zipping the folder instead of its contents.
    files = [path for pattern in ("*", "*/*.py") for path in directory.glob(pattern) if path.is_file()]
    found = format_list(str(path.relative_to(directory)) for path in files)
    raise LoadError(f'The archive has no module "{module_name}". Files found: {found}.')


def add_to_import_path(directory: Path) -> None:
    """After the standard library, which old backports must not replace, and before the system's packages."""
    systems = (index for index, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages")))
    sys.path.insert(next(systems, len(sys.path)), str(directory))


def import_file(name: str, source: Path) -> ModuleType:
    # The function may be in code.py or queue.py without displacing the standard module.
    if name in sys.stdlib_module_names:
        name = f"function_{name}"
    loader = SourceFileLoader(name, str(source))
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, source, loader=loader))
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def uses_flask(source: Path) -> bool:
    """The source is read too, as the import may be inside the handler."""
    return "flask" in sys.modules or bool(
        FLASK_IMPORT.search(source.read_bytes()) and importlib.util.find_spec("flask")
    )
