"""The code that Lambda runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import chalice

from infra.deploy import trimming, wheels
from infra.deploy.wheels import LAMBDA, Target
from infra.errors import CannotStart

ROOT = Path(__file__).parents[2]
# The rest of Chalice is its command line.
CHALICE_RUNTIME = ("__init__.py", "app.py")


def build_bundle(folder: Path, target: Target = LAMBDA) -> bool:
    """Fill `folder`. Returns whether it was compiled too, which takes the target's own Python.

    A bundle for `Target.here()` runs on this machine, if that is a Linux.
    """
    wheels.install(folder, target)
    trimming.trim(folder)
    _add_sources(folder)
    if python := find_python(target.python):
        _compile(folder, python, target.python)
    return python is not None


def pack(folder: Path, archive: Path) -> None:
    """The same files give the same bytes, so that an unchanged release changes nothing."""
    with ZipFile(archive, "w") as bundle:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            entry = ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = 0o100644 << 16  # Lambda reads it as another user
            bundle.writestr(entry, path.read_bytes(), ZIP_DEFLATED)


def find_python(version: str) -> str | None:
    for python in filter(None, [sys.executable, shutil.which(f"python{version}")]):
        if _run(python, version, "--version").stdout.startswith(f"Python {version}."):
            return python
    return None


def _add_sources(folder: Path) -> None:
    shutil.copy(ROOT / "app.py", folder)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "chalicelib", folder / "chalicelib", ignore=caches)
    (folder / "chalice").mkdir()
    for name in CHALICE_RUNTIME:
        shutil.copy(Path(chalice.__file__).with_name(name), folder / "chalice")


def _compile(folder: Path, python: str, version: str) -> None:
    """Lambda cannot write bytecode, and bytecode that is checked by date would never match."""
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-d", "/var/task"]
    done = _run(python, version, "-m", "compileall", *options, str(folder))
    if done.returncode:
        raise CannotStart(f"The bundle does not compile on Python {version}.\n{done.stdout}")


def _run(python: str, version: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    # pyenv's shims run only the version that is selected.
    environment = inherited | {"PYENV_VERSION": version, "PYTHONHASHSEED": "0"}
    return subprocess.run([python, *arguments], env=environment, capture_output=True, text=True)
