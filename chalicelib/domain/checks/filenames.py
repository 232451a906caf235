"""The names of uploaded files."""

import re
import unicodedata

from chalicelib.domain.checks.text import visible

_NAME_BYTES = 240  # disks allow 255, and a repeated name gets a number
_EXTENSION = re.compile(r"(?<=.)(?:\.tar)?\.[A-Za-z0-9]{1,12}$")
_NOT_IN_A_NAME = re.compile("[\x00-\x1f\x85\u2028\u2029\u061c\u200e\u200f\ud800-\udfff]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)", re.I)


def clean_filename(name: str) -> str:
    """The client's name for the file, less any path and anything unprintable."""
    name = re.split(r"[/\\]", name)[-1]
    stem, suffix = _split(visible(_NOT_IN_A_NAME.sub("", name)))
    stem = unicodedata.normalize("NFC", stem[: 3 * _NAME_BYTES])
    name = visible(_cut(stem, _NAME_BYTES - len(suffix)) + suffix)
    return name if name.strip(". ") else "file"


def extension(name: str) -> str:
    return _split(name)[1].rpartition(".")[2].lower()


class SafeNames:
    """Hands out the names for one folder: valid on Windows, distinct on a case-blind disk."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, name: str) -> str:
        name = _portable(clean_filename(name))
        stem, suffix = _split(name)
        copy = 1
        while _folded(name) in self._taken:
            copy += 1
            name = f"{stem} ({copy}){suffix}"
        self._taken.add(_folded(name))
        return name


def _portable(name: str) -> str:
    name = _NOT_ON_WINDOWS.sub("_", name).rstrip(". ")
    # A leading dot would hide the file, or make it some tool's configuration.
    return f"_{name}" if _DEVICE.match(name) or name.startswith(".") else name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())


def _split(name: str) -> tuple[str, str]:
    found = _EXTENSION.search(name)
    return (name[: found.start()], found[0]) if found else (name, "")


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
