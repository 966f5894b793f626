"""Reads the files in which a project names its dependencies."""

import codecs
import json
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    from pip._vendor import tomli as tomllib

Table = dict[str, Any]

INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(.+)")
EDITABLE = re.compile(r"(?:-e|--editable)[\s=]*(.+)")
INDEX_OPTION = re.compile(r"-[if]|--(index-url|extra-index-url|no-index|find-links|trusted-host)")


class BuildError(Exception):
    """Already worded for the function's author."""


def text_of(path: Path) -> str:
    """Empty if there is no such file. PowerShell writes the output of `pip freeze` in UTF-16."""
    content = path.read_bytes() if path.is_file() else b""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def read_toml(name: str) -> Table:
    try:
        return tomllib.loads(text_of(Path(name)))
    except tomllib.TOMLDecodeError as error:
        raise BuildError(f"{name} is not valid TOML: {error}.") from error


def lines_of(requirements: Path) -> list[str]:
    joined = re.sub(r"\\\r?\n", "", re.sub(r"(?m)(^|[ \t])#.*", "", text_of(requirements)))
    return [line.strip() for line in joined.splitlines() if line.strip()]


def name_of(requirement: str) -> str:
    """In the one spelling by which packages are compared."""
    return re.sub(r"[-_.]+", "-", re.match(r"\s*([\w.-]*)", requirement)[1]).lower()


def not_editable(line: str) -> str:
    """An editable package would point to the build's own folder, which is gone when the function runs."""
    if not (editable := EDITABLE.fullmatch(line)):
        return line
    place = editable[1].replace('"', "") if editable[1].startswith('"') else editable[1]
    return place if re.match(r"[./$]|[\w+]+:|[\w.-]+\s*@", place) else f"./{place}"


def remove_editable_options(requirements: Path, including: frozenset[Path] = frozenset()) -> None:
    lines = lines_of(requirements)
    if any(EDITABLE.fullmatch(line) for line in lines):
        requirements.write_text("\n".join(map(not_editable, lines)), "utf-8")
    for include in filter(None, map(INCLUDE.fullmatch, lines)):
        if (path := (requirements.parent / include[1].strip("\"'")).resolve()) not in including:
            remove_editable_options(path, including | {path})


def index_options(requirements: Path) -> list[str]:
    lines = [line for line in lines_of(requirements) if INDEX_OPTION.match(line)]
    return [word for line in lines for word in shlex.split(os.path.expandvars(line))]


def locked_versions() -> dict[str, str]:
    """A package that the lock has in several versions, for several Pythons, is left to pip."""
    lock = read_toml("poetry.lock") or read_toml("pdm.lock") or read_toml("pylock.toml")
    packages = [package for package in lock.get("package", lock.get("packages", [])) if "version" in package]
    counts = Counter(name for name, _ in {(package["name"], package["version"]) for package in packages})
    return {package["name"]: package["version"] for package in packages if counts[package["name"]] == 1}


def unread(manifest: str, command: str) -> BuildError:
    return BuildError(f"The build does not install from {manifest}. Run `{command}`, and deploy again.")


def pipenv_requirements(names: Iterable[str]) -> Iterator[str]:
    """The lock's hashes are what makes it safe to look in another index than the Pipfile names."""
    try:
        locked = json.loads(text_of(Path("Pipfile.lock")) or "{}").get("default", {})
    except ValueError as error:
        raise BuildError(f"Pipfile.lock is not valid JSON: {error}.") from error
    if not set(map(name_of, locked)) >= set(map(name_of, names)):
        raise BuildError("Pipfile.lock is missing, or does not match Pipfile. Run `pipenv lock`, and deploy again.")
    for name, package in locked.items():
        if not (package.get("version") and package.get("hashes")):
            raise unread(f"a Pipfile.lock that has no hash for {name}", "pipenv requirements > requirements.txt")
        marker = f"; {package['markers']}" if "markers" in package else ""
        yield " --hash=".join([f"{name}{package['version']}{marker}", *package["hashes"]])


def require_this_python(project: Table) -> None:
    from pip._vendor.packaging.specifiers import SpecifierSet

    wanted, version = project.get("requires-python", ""), ".".join(map(str, sys.version_info[:3]))
    if version not in SpecifierSet(wanted):
        raise BuildError(f"pyproject.toml requires Python {wanted}, and functions here run on Python {version}.")
