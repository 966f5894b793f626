"""The function's folder: imports from it, and which of its files are the author's own."""

import contextlib
import functools
import os
import site
import sys
from pathlib import Path
from types import ModuleType

HOST_FOLDER = os.path.dirname(os.path.dirname(__file__))
# Holds the author's modules whose names the standard library has too.
NAMESAKES = "tenantry_function"


def enter_folder(root: Path) -> None:
    """As if Python had been started there, with the packages in it installed."""
    os.chdir(root)
    folders = [str(folder) for folder in (root, root / "src") if folder.is_dir()]
    others = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(HOST_FOLDER)]
    # A process that multiprocessing spawns imports the host again.
    sys.path[:] = [*folders, *others, HOST_FOLDER]
    sys.modules[NAMESAKES] = ModuleType(NAMESAKES)
    sys.modules[NAMESAKES].__path__ = folders
    if names := {name for folder in folders for name in standard_names_in(folder)}:
        from .namesakes import StandardFirst, give_own_code_its_namesakes

        sys.meta_path.insert(0, StandardFirst(names, others))
        give_own_code_its_namesakes(root, folders, names - installed_names(root))
    # The .pth files name the packages that were installed as editable.
    site.addsitedir(str(root))


def standard_names_in(folder: str) -> set[str]:
    return {
        name
        for name in sys.stdlib_module_names.intersection(entry.removesuffix(".py") for entry in os.listdir(folder))
        if os.path.isfile(f"{folder}/{name}.py") or os.path.isfile(f"{folder}/{name}/__init__.py")
    }.difference(sys.builtin_module_names)


def own_module_name(name: str) -> str:
    """The name by which to import a module that is known to be the author's."""
    top = name.partition(".")[0]
    return f"{NAMESAKES}.{name}" if top in sys.stdlib_module_names or top == "__main__" else name


def is_own_file(root: Path, file: str) -> bool:
    below = file.removeprefix(f"{root}/")
    return below != file and below.partition("/")[0].removesuffix(".py") not in installed_names(root)


@functools.cache
def installed_names(root: Path) -> set[str]:
    """What pip has put at the top of the folder."""
    names = set()
    for record in root.glob("*.dist-info/RECORD"):
        with contextlib.suppress(OSError):
            paths = (line.partition(",")[0] for line in record.read_text("utf-8", "replace").splitlines())
            names.update(path.partition("/")[0].removesuffix(".py") for path in paths)
    return names
