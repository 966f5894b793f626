"""Installs what a project's manifests name beside its code, and the server if it is an app."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tenantry_build import uv_project
from tenantry_build.installer import Installer
from tenantry_build.manifests import (
    BuildError,
    Table,
    index_options,
    lines_of,
    locked_versions,
    name_of,
    pipenv_requirements,
    read_toml,
    remove_editable_options,
    require_this_python,
    text_of,
    unread,
)

REQUIREMENTS = Path("requirements.txt")
SERVER = ["uvicorn>=0.30,<1", "a2wsgi>=1.10.8,<2", "wsproto>=1.2,<2"]


def install_dependencies(installer: Installer) -> None:
    manifest = read_toml("pyproject.toml")
    project, poetry = manifest.get("project", {}), manifest.get("tool", {}).get("poetry", {})
    named = project.get("dependencies", [])
    is_dynamic = "dependencies" in project.get("dynamic", [])
    has_requirements = bool(lines_of(REQUIREMENTS))

    if Path("uv.lock").exists() and manifest and (named or is_dynamic or not has_requirements):
        uv_project.install(installer, manifest)
        add_project_itself(installer, manifest)
    elif has_requirements:
        uv_project.replace_pip_for_private_indexes(installer)
        remove_editable_options(REQUIREMENTS)
        installer.install("--requirement", str(REQUIREMENTS))
        # Without uv, a name that it takes from elsewhere would be looked up in the public index.
        if not uv_project.has_own_sources(manifest) and not poetry.get("source"):
            add_missing(installer, named, "pyproject.toml also names")
    elif lacks(installer, poetry.get("dependencies", {}).keys() - {"python"}) or (named and poetry.get("source")):
        raise unread("[tool.poetry] in pyproject.toml", "poetry export --output requirements.txt")
    elif uv_project.has_own_sources(manifest):
        uv_project.install(installer, manifest)
        add_project_itself(installer, manifest)
    elif named or is_dynamic:
        require_this_python(project)
        uv_project.replace_pip_for_private_indexes(installer)
        installer.install(*(["."] if is_dynamic else named), pins=locked_versions())
        add_project_itself(installer, manifest)
    elif lacks(installer, in_pipfile := read_toml("Pipfile").get("packages", {})):
        (listed := installer.scratch / "pipenv.txt").write_text("\n".join(pipenv_requirements(in_pipfile)), "utf-8")
        installer.install("--no-deps", "--requirement", str(listed))
    elif any("install_requires" in text_of(Path(name)) for name in ("setup.py", "setup.cfg")):
        installer.install(".")


def add_project_itself(installer: Installer, manifest: Table) -> None:
    """For its version and entry points. Its code runs in any case, and its build may want a file that was not sent."""
    name = name_of(manifest.get("project", {}).get("name", ""))
    is_package = name and "build-system" in manifest and name not in installer.versions()
    if is_package and not installer.try_to_install("--no-deps", "."):
        print(f"{name} itself could not be installed as a package. Its code will run from its files.")


def lacks(installer: Installer, names: Iterable[str]) -> bool:
    return not installer.versions().keys() >= set(map(name_of, names))


def add_missing(installer: Installer, requirements: list[str], title: str) -> None:
    """No version that the project has is changed for them."""
    present = installer.versions()
    if not (missing := [each for each in requirements if name_of(each) not in present]):
        return
    print(f"{title}: {', '.join(map(name_of, missing))}")
    # The project's own index may be the only one in reach, or may have nothing but its private packages.
    options = index_options(REQUIREMENTS)
    if not (options and installer.try_to_install(*options, *missing, pins=present)):
        installer.install(*missing, pins=present)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        uv_project.lend_default_index_to_pip()
        installer = Installer(Path(os.environ["DEPLOY_PKG"]), Path(scratch))
        install_dependencies(installer)
        if os.environ.get("TENANTRY_STYLE") == "app":
            add_missing(installer, SERVER, "Adding the app's server")


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(str(error))
