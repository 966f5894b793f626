"""Finds and imports what an entrypoint names."""

import ast
import functools
import importlib
import importlib.util
import inspect
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .code_folder import own_module_name
from .load_failure import LoadError, format_list
from .shapes import interface_of

DEFAULTS = {"fission": ("main", "main"), "app": ("main", "app"), "lambda": ("lambda_function", "lambda_handler")}


class Entry(NamedTuple):
    name: str
    value: object
    source: Path


def load_entry(code_path: Path, entrypoint: str, style: str) -> Entry:
    """`module.name` or `module:name`, with `(arguments)` for a factory. For inline code, the module does not count."""
    target, parenthesis, arguments = entrypoint.strip().partition("(")
    target = target.removeprefix("./").replace("/", ".")
    module_name, _, name = target.rpartition(":" if ":" in target else ".")
    module_name, name = module_name or DEFAULTS[style][0], name or DEFAULTS[style][1]
    if code_path.is_dir():
        source = find_source(code_path, module_name)
        label, module = str(source.relative_to(code_path)), importlib.import_module(own_module_name(module_name))
    else:
        source, label, module = code_path, "The code", import_file("main", code_path)

    value = functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), module)
    if not callable(value):
        raise LoadError(describe_missing(label, module, name, style))
    if parenthesis:
        positional, keywords = parse_arguments(name, arguments)
        name, value = f"{name}()", value(*positional, **keywords)
        if not callable(value):
            raise LoadError(f'"{name}" returned {type(value).__name__}, which cannot be called.')
    return Entry(name, value, source)


def find_source(root: Path, module_name: str) -> Path:
    for folder in (root, root / "src"):
        stem = folder.joinpath(*module_name.split("."))
        for source in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if all(module_name.split(".")) and source.is_file():
                return source
    # One level down shows the usual mistake: zipping the folder instead of its contents.
    files = [path for pattern in ("*", "*/*.py") for path in root.glob(pattern) if path.is_file()]
    found = format_list(str(path.relative_to(root)) for path in files)
    raise LoadError(f'The archive has no module "{module_name}". Files found: {found}.')


def import_file(name: str, source: Path) -> ModuleType:
    loader = SourceFileLoader(name, os.fspath(source))
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, source, loader=loader))
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def parse_arguments(name: str, text: str) -> tuple[list[object], dict[str, object]]:
    try:
        match ast.parse(f"factory({text}", mode="eval").body:
            case ast.Call(ast.Name(), positional, keywords) if all(each.arg for each in keywords):
                values = [ast.literal_eval(each) for each in positional]
                return values, {each.arg: ast.literal_eval(each.value) for each in keywords}
    except (SyntaxError, ValueError):
        pass
    raise LoadError(f'The arguments of "{name}" in the entrypoint must be literals, as in {name}("production").')


def describe_missing(label: str, module: ModuleType, name: str, style: str) -> str:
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
