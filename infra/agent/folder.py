"""The folder that an intake is pulled into.

results.json                the results, each file with a `path` in place of its URL
files/<item key>/<name>     the files
.handin/                    which file has which name, and unfinished downloads
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chalicelib.domain.checks.filenames import SafeNames
from chalicelib.schema.replies import FileView
from infra.agent.connection import Failure

RESULTS = "results.json"
FILES = "files"
STATE = ".handin"
NAMES = f"{STATE}/names.json"


class Folder:
    def __init__(self, root: Path, intake_id: str) -> None:
        self.root, self.intake_id = root.resolve(), intake_id
        self._read_own(RESULTS)
        self._names: dict[str, dict[str, str]] = self._read_own(NAMES).get("names", {})
        """By item key and file id."""

    def owns(self, path: Path) -> bool:
        return any(path.is_relative_to(self.root / own) for own in (RESULTS, FILES, STATE))

    def mirror(
        self, item_key: str, files: list[FileView], fetch: Callable[[FileView, Path], None]
    ) -> list[str]:
        """Make the item's folder hold these files, and return their paths."""
        place = f"{FILES}/{SafeNames().take(item_key)}"
        known = self._names.get(item_key, {})
        missing = [file for file in files if not self._holds(place, known.get(file["id"]), file)]
        for file in missing:
            fetch(file, self._writable(_part(file)))
        # Only now, with all the new ones here, do replaced files go.
        for replaced in known.keys() - {file["id"] for file in files}:
            self._inside(f"{place}/{known.pop(replaced)}").unlink(missing_ok=True)
        names = self._names[item_key] = self._name(place, files, known)
        self._write(NAMES, {"intake_id": self.intake_id, "names": self._names})
        for file in missing:
            self._inside(_part(file)).replace(self._writable(f"{place}/{names[file['id']]}"))
        return [f"{place}/{names[file['id']]}" for file in files]

    @property
    def item_keys(self) -> set[str]:
        """The items that files were ever pulled for."""
        return set(self._names)

    def finish(self, results: object) -> None:
        self._write(RESULTS, results)
        self._writable(f"{STATE}/.gitignore").write_text("*.part\n")
        for abandoned in self._inside(STATE).glob("*.part"):
            abandoned.unlink()

    def _holds(self, place: str, name: str | None, file: FileView) -> bool:
        path = self._inside(f"{place}/{name}") if name else None
        return path is not None and path.is_file() and path.stat().st_size == file["size"]

    def _name(self, place: str, files: list[FileView], known: dict[str, str]) -> dict[str, str]:
        """A file keeps its name for good, and takes none that is in use, whoever put it there."""
        safe = SafeNames()
        for taken in {*known.values(), *(path.name for path in self._inside(place).glob("*"))}:
            safe.take(taken)
        return {file["id"]: known.get(file["id"]) or safe.take(file["filename"]) for file in files}

    def _read_own(self, name: str) -> dict[str, Any]:
        path = self._inside(name)
        if not path.exists():
            return {}
        try:
            found = json.loads(path.read_bytes())
        except ValueError:
            found = None
        if not isinstance(found, dict) or found.get("intake_id") != self.intake_id:
            raise Failure(f"{path} is not from this intake. Pull into another folder.")
        return found

    def _write(self, name: str, value: object) -> None:
        fresh = self._writable(f"{STATE}/json.part")
        with fresh.open("wb") as file:
            file.write(json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(self._writable(name))

    def _writable(self, name: str) -> Path:
        path = self._inside(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _inside(self, name: str) -> Path:
        """Every path comes through here, so neither a name nor a symlink leads elsewhere."""
        path = self.root / name
        if path.resolve() != path or not path.is_relative_to(self.root):
            raise Failure(f"{path} leads elsewhere, and pull follows no link. Remove it.")
        return path


def _part(file: FileView) -> str:
    return f"{STATE}/{file['id']}.part"
