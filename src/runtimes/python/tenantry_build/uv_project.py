"""Projects that uv manages. uv says what to install, and pip fetches it, since the lock's index may be out of reach."""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, urlsplit

from .installer import NOT_INSTALLED, Installer
from .manifests import BuildError, Table, lines_of, name_of, not_editable, read_toml, require_this_python

UV_VERSIONS = ">=0.8,<1"
UV_SETTINGS_FROM_PIP = {
    "UV_DEFAULT_INDEX": "PIP_INDEX_URL",
    "UV_EXTRA_INDEX_URL": "PIP_EXTRA_INDEX_URL",
    "UV_INSECURE_HOST": "PIP_TRUSTED_HOST",
    "SSL_CERT_FILE": "PIP_CERT",
    "ALL_PROXY": "PIP_PROXY",
}


def has_own_sources(manifest: Table) -> bool:
    settings = manifest.get("tool", {}).get("uv", {}) | read_toml("uv.toml")
    return "project" in manifest and bool(
        settings.keys() & {"sources", "index", "index-url", "extra-index-url", "find-links", "override-dependencies"}
    )


def install(installer: Installer, manifest: Table) -> None:
    require_this_python(manifest.get("project", {}))
    settings = manifest.get("tool", {}).get("uv", {}) | read_toml("uv.toml")
    own_indexes = indexes_in(settings)
    uv = Uv(installer, settings.get("required-version", UV_VERSIONS))
    if Path("uv.lock").exists():
        require_fresh_lock(uv)
    else:
        # Given to uv as a variable, the server's mirror would take the place of the project's own default.
        has_default = any(index.get("default") for index in own_indexes)
        uv.require("lock", without={"UV_DEFAULT_INDEX"} if has_default else set())
    exported = installer.scratch / "exported.txt"
    uv.require(
        "export", "--frozen", "--no-default-groups", "--no-emit-project", "--quiet", "--output-file", str(exported)
    )

    registries = locked_registries()
    groups = defaultdict(list)
    for line in map(not_editable, lines_of(exported)):
        pin = re.match(r"[\w.-]+==([^\s;]+)", line)
        # pip wants a hash for all the lines of a file, or for none.
        groups[pin and registries.get((name_of(line), pin[1])), "--hash=" in line].append(line)
    for (registry, has_hashes), lines in groups.items():
        exported.write_text("\n".join(lines), "utf-8")
        attempts = places_to_try(registry, own_indexes + server_indexes(), has_hashes)
        if not any(installer.try_to_install("--no-deps", "-r", str(exported), settings=each) for each in attempts):
            raise BuildError(NOT_INSTALLED)


class Uv:
    def __init__(self, installer: Installer, versions: str) -> None:
        if not (folder := installer.fetch("--quiet", f"uv{'==' * versions[:1].isdigit()}{versions}")):
            raise BuildError("The project needs uv, which pip could not install. Its output above has the cause.")
        self.program = str(folder / "bin/uv")
        lent = {own: os.environ[pips] for own, pips in UV_SETTINGS_FROM_PIP.items() if pips in os.environ}
        self.variables = lent | os.environ | {"UV_CACHE_DIR": str(folder / "cache"), "UV_PYTHON": sys.executable}

    def run(self, *arguments: str, without: set[str] = frozenset()) -> subprocess.CompletedProcess[str]:
        variables = {name: value for name, value in self.variables.items() if name not in without}
        return subprocess.run([self.program, *arguments], env=variables, stderr=subprocess.PIPE, text=True)

    def require(self, *arguments: str, without: set[str] = frozenset()) -> None:
        if (outcome := self.run(*arguments, without=without)).returncode != 0:
            raise BuildError(f"{outcome.stderr}`uv {arguments[0]}` failed.")


def require_fresh_lock(uv: Uv) -> None:
    # uv holds a lock to be stale if it names an index that uv has not been told of.
    indexes = [f"--index={registry}" for registry in sorted(set(locked_registries().values())) if "://" in registry]
    outcome = uv.run("lock", "--check", "--offline", *indexes)
    if "Failed to generate package metadata" in outcome.stderr:
        # A package of the project has to be built before it says what it needs.
        outcome = uv.run("lock", "--check", "--index-strategy=unsafe-best-match", *indexes)
    if outcome.returncode == 1:
        raise BuildError("uv.lock does not match pyproject.toml. Run `uv lock`, and deploy again.")
    if outcome.returncode != 0:
        raise BuildError(f"{outcome.stderr}uv could not check uv.lock against pyproject.toml.")


def locked_registries() -> dict[tuple[str, str], str]:
    return {
        (package["name"], package["version"]): package["source"]["registry"]
        for package in read_toml("uv.lock").get("package", [])
        if "registry" in package.get("source", {})
    }


def places_to_try(registry: str | None, indexes: list[Table], has_hashes: bool) -> list[Mapping[str, str]]:
    """As settings for pip. The lock's hashes are what makes it safe to look in another place than the lock names."""
    usual: Mapping[str, str] = {}
    if not registry:
        return [usual]
    index = next((each for each in indexes if without_login(each["url"]) == without_login(registry)), None)
    url = with_login(index) if index else registry
    is_flat = "://" not in registry or (index or {}).get("format") == "flat"
    own = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": url} if is_flat else {"PIP_INDEX_URL": url, "PIP_RETRIES": "2"}
    if not has_hashes:
        return [own]
    # An index that only the lock names is the public one, or the mirror of the machine that made the lock.
    return [usual, own] if not index and "PIP_INDEX_URL" in os.environ else [own, usual]


def indexes_in(settings: Table) -> list[Table]:
    return [
        *settings.get("index", []),
        *({"url": url} for url in settings.get("extra-index-url", [])),
        *({"url": url, "format": "flat"} for url in settings.get("find-links", [])),
        *([{"url": settings["index-url"], "default": True}] if "index-url" in settings else []),
    ]


def uv_indexes() -> list[Table]:
    """Those of the build secret's variables, and of its uv.toml."""
    indexes = []
    for variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"):
        for each in os.environ.get(variable, "").split():
            name, url = re.fullmatch(r"(?:([\w.-]+)=)?(.+)", each).groups()
            indexes.append({"name": name, "url": url, "default": variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL")})
    return indexes + indexes_in(read_toml(os.path.expanduser("~/.config/uv/uv.toml")))


def server_indexes() -> list[Table]:
    urls = " ".join(os.environ.get(name, "") for name in ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL")).split()
    return uv_indexes() + [{"url": url} for url in urls]


def lend_default_index_to_pip() -> None:
    if default := next((index for index in uv_indexes() if index.get("default")), None):
        os.environ["PIP_INDEX_URL"] = with_login(default)


def replace_pip_for_private_indexes(installer: Installer) -> None:
    """uv prefers them to the default index. pip would take a stranger's package of the same name, if it is newer."""
    if any(not index.get("default") for index in uv_indexes()):
        uv = Uv(installer, UV_VERSIONS)
        installer.use([uv.program, "pip", "install", "--link-mode=copy"], uv.variables)


def with_login(index: Table) -> str:
    variable = f"UV_INDEX_{re.sub(r'[^A-Z0-9]', '_', (index.get('name') or '').upper())}"
    login = [quote(os.environ.get(f"{variable}_{part}", ""), safe="") for part in ("USERNAME", "PASSWORD")]
    return without_login(index["url"]).replace("://", f"://{':'.join(login)}@", 1) if any(login) else index["url"]


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
