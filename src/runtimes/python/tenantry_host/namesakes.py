"""Modules in the function's folder that have the name of a standard one."""

import builtins
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from .code_folder import NAMESAKES, is_own_file


class StandardFirst:
    """Keeps a queue.py of the author's, or an old backport, from breaking the host and every library."""

    def __init__(self, names: set[str], path: list[str]) -> None:
        self._names = names
        self._path = path

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._path) if name in self._names else None


def give_own_code_its_namesakes(root: Path, folders: list[str], names: set[str]) -> None:
    if not names:
        return
    usual_import = builtins.__import__

    def import_own_first(
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level == 0 and top in names and globals:
            importer = str(globals.get("__file__"))
            # A json.py that imports json cannot mean itself.
            if is_own_file(root, importer) and all(importer != f"{folder}/{top}.py" for folder in folders):
                module = usual_import(f"{NAMESAKES}.{name}", globals, locals, fromlist)
                return module if fromlist else sys.modules[f"{NAMESAKES}.{top}"]
        return usual_import(name, globals, locals, fromlist, level)

    builtins.__import__ = import_own_first
