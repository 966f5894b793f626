"""Finds and imports what an entrypoint names."""

import ast
import functools
import importlib
import importlib.util
import os
import sys
from collections import namedtuple
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from .code_folder import own_module_name
from .messages import LoadError

DEFAULTS = {"fission": ("main", "main"), "app": ("main", "app"), "lambda": ("lambda_function", "lambda_handler")}


class Entry(namedtuple("Entry", "name value source")):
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
        from .load_failure import describe_missing_name

        raise LoadError(describe_missing_name(label, module, name, style))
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
    from .load_failure import describe_missing_module

    raise LoadError(describe_missing_module(root, module_name))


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
