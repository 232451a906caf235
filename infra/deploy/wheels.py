"""The pinned libraries, installed for Lambda's platform whichever platform this is."""

import platform
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple, Self

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from infra.errors import CannotStart

PINS = Path(__file__).with_name("requirements.txt")
GLIBC = 34  # Amazon Linux 2023 has 2.34
ELF_MACHINES = {"aarch64": 183, "x86_64": 62}


class Target(NamedTuple):
    """A Linux on which a bundle is to run."""

    python: str
    machine: str

    @classmethod
    def here(cls) -> Self:
        return cls(f"{sys.version_info.major}.{sys.version_info.minor}", platform.machine())

    @property
    def markers(self) -> dict[str, str]:
        return {
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
            "platform_machine": self.machine,
            "platform_python_implementation": "CPython",
            "platform_system": "Linux",
            "implementation_name": "cpython",
            "sys_platform": "linux",
            "os_name": "posix",
            "extra": "",
        }


LAMBDA = Target("3.13", "aarch64")


def install(folder: Path, target: Target, pins: Path = PINS) -> None:
    # Without --no-deps, pip would judge environment markers by this interpreter.
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    command += ["--only-binary=:all:", "--implementation=cp", f"--python-version={target.python}"]
    command += [f"--platform={name}_{target.machine}" for name in _platforms()]
    command += [f"--target={folder}", f"--requirement={pins}"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1]
        raise CannotStart(
            f"No wheels for Python {target.python} on {target.machine}. {cause}\n"
            "Check that pip can reach its index."
        )
    verify(folder, target)


def verify(folder: Path, target: Target) -> None:
    if faults := [*_unmet_needs(folder, target), *_foreign_binaries(folder, target)]:
        raise CannotStart(f"The bundle would not run on Lambda. {' '.join(faults)}")


def _platforms() -> list[str]:
    return ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, GLIBC + 1))]


def _unmet_needs(folder: Path, target: Target) -> Iterator[str]:
    found = list(distributions(path=[str(folder)]))
    versions = {canonicalize_name(each.name): each.version for each in found}
    for each in found:
        for need in _needs(each, target):
            version = versions.get(canonicalize_name(need.name))
            if version is None or version not in need.specifier:
                yield f"{each.name} needs {need.name}{need.specifier} in requirements.txt."


def _needs(distribution: Distribution, target: Target) -> list[Requirement]:
    needs = map(Requirement, distribution.requires or [])
    return [need for need in needs if not need.marker or need.marker.evaluate(target.markers)]


def _foreign_binaries(folder: Path, target: Target) -> Iterator[str]:
    """pip trusts a wheel's name. This reads the header of each library in it."""
    machine = ELF_MACHINES[target.machine].to_bytes(2, "little")
    for path in [*folder.rglob("*.so"), *folder.rglob("*.so.*")]:
        with path.open("rb") as file:
            header = file.read(20)
        if (header[:4], header[18:]) != (b"\x7fELF", machine):
            yield f"{path.relative_to(folder)} is not for Linux on {target.machine}."
