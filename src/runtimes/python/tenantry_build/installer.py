"""Runs pip, and moves what it installs in among the function's files."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

from .manifests import BuildError, name_of

PIP_OPTIONS = ["--no-compile", "--no-cache-dir", "--no-input", "--no-warn-conflicts", "--disable-pip-version-check"]
QUIET_PIP = {"PIP_ROOT_USER_ACTION": "ignore"}
NOT_INSTALLED = "The dependencies could not be installed. The output above has the cause."


class Installer:
    def __init__(self, result: Path, scratch: Path) -> None:
        self.scratch = scratch
        self._result = result
        self._shipped = distributions_in(result)
        pip = importlib.util.find_spec("pip")
        # With -m, pip would import from the project's folder.
        self._command = pip and [sys.executable, os.path.dirname(pip.origin), "install", *PIP_OPTIONS]
        self._variables = os.environ | QUIET_PIP
        # Without it, pip before 23.1 runs `setup.py install`, which leaves no dist-info to say what was installed.
        if not importlib.util.find_spec("wheel"):
            self._variables.setdefault("PIP_USE_PEP517", "1")

    def use(self, command: list[str], variables: Mapping[str, str]) -> None:
        """A program that takes pip's arguments, in place of pip."""
        self._command, self._variables = command, dict(variables)

    def versions(self) -> dict[str, str]:
        """Of all that the result has by now."""
        return {name: PathDistribution(info).version for name, info in distributions_in(self._result).items()}

    def install(self, *arguments: str, pins: Mapping[str, str] = {}) -> None:
        if not self.try_to_install(*arguments, pins=pins):
            raise BuildError(NOT_INSTALLED)

    def try_to_install(self, *arguments: str, pins: Mapping[str, str] = {}, settings: Mapping[str, str] = {}) -> bool:
        constraints = self.scratch / "constraints.txt"
        constraints.write_text("".join(f"{name}=={version}\n" for name, version in pins.items()))
        pinned = ["--constraint", str(constraints)] if pins else []
        if not (staged := self.fetch(*arguments, *pinned, settings=settings)):
            return False
        for name, info in distributions_in(staged).items():
            if name in self._shipped and pins.get(name) != PathDistribution(self._shipped[name]).version:
                remove_distribution(self._shipped.pop(name))
            self._link_to_source(info)
            # It has the address that the package came from, with any token in that.
            (info / "direct_url.json").unlink(missing_ok=True)
        # Bytecode that is checked by hash survives being archived. Some packages ship files that do not compile.
        subprocess.run([sys.executable, "-Im", "compileall", "-qq", "--invalidation-mode", "checked-hash", staged])
        for entry in staged.iterdir():
            # A package would hide the author's module of the same name.
            if not (self._result / f"{entry.name}.py").exists() and entry.name != ".lock":
                move_unless_present(entry, self._result / entry.name)
        shutil.rmtree(staged)
        return True

    def fetch(self, *arguments: str, settings: Mapping[str, str] = {}) -> Path | None:
        """Installs into a new folder, which it returns if pip succeeds."""
        if not self._command:
            raise BuildError("The build needs pip, which this Python does not have.")
        folder = tempfile.mkdtemp(dir=self.scratch)
        outcome = subprocess.run([*self._command, "--target", folder, *arguments], env=self._variables | settings)
        return Path(folder) if outcome.returncode == 0 else None

    def _link_to_source(self, info: Path) -> None:
        """A package from a folder of the project runs from there, with the data files that its wheel leaves out."""
        distribution = PathDistribution(info)
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        source = Path(unquote(urlsplit(origin.get("url", "")).path)).resolve()
        if "dir_info" not in origin or not source.is_relative_to(Path.cwd()):
            return
        names = {file.parts[0] for file in distribution.files or []} - {info.name, "..", "__pycache__"}
        for folder in (source.relative_to(Path.cwd()) / "src", source.relative_to(Path.cwd())):
            if names and all((self._result / folder / name).exists() for name in names):
                for file in distribution.files:
                    # What its build has made, such as an extension module.
                    if file.parts[0] in names and file.locate().exists():
                        move_unless_present(file.locate(), self._result / folder / file)
                        file.locate().unlink(missing_ok=True)
                (info / "RECORD").write_text("")
                (info.parent / f"{info.stem}.pth").write_text(f"./{folder}\n", "utf-8")
                return


def distributions_in(folder: Path) -> dict[str, Path]:
    return {name_of(info.name.partition("-")[0]): info for info in folder.glob("*.dist-info")}


def remove_distribution(info: Path) -> None:
    """One that the zip ships, which may be of another version than its manifest names."""
    root = info.parent.resolve()
    for file in PathDistribution(info).files or []:
        if (path := Path(file.locate())).parent.resolve().is_relative_to(root):
            path.unlink(missing_ok=True)
    shutil.rmtree(info, ignore_errors=True)


def move_unless_present(source: Path, destination: Path) -> None:
    if source.is_dir():
        if not destination.is_file():
            for entry in source.iterdir():
                move_unless_present(entry, destination / entry.name)
    elif not os.path.lexists(destination):
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, destination)
