"""The names of uploaded files."""

import re
import unicodedata

from chalicelib.domain.checks.text import visible

_NAME_BYTES = 240  # disks allow 255, and a repeated name gets a number
_EXTENSION = re.compile(r"(?<=.)(?:\.tar)?\.[A-Za-z0-9]{1,12}$")
_NOT_IN_A_NAME = re.compile("[\x00-\x1f\x85\u2028\u2029\u061c\u200e\u200f\ud800-\udfff]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)", re.I)
# Names that coding agents, test runners and build tools obey wherever they find them.
_OBEYED = re.compile(
    r"""(?:claude|agents?|gemini|qwen|warp|skill|copilot-instructions)(?:\.\w+)?\.md
    | (?:conftest|test.*|setup|noxfile|(?:site|user)customize|__\w+__)\.py
    | (?:package|package-lock|[tj]sconfig|biome|deno|composer|opencode)\.jsonc?
    | (?:pyproject|ruff|uv|cargo|mise|pytest)\.toml | (?:pytest|tox|mypy)\.ini | setup\.cfg
    | (?:eslint|prettier|babel|jest|vite|vitest|postcss)\.config\.\w+
    | (?:gnu)?makefile | (?:docker|just|gem|rake)file | (?:docker-)?compose\.ya?ml | go\.mod""",
    re.I | re.X,
)
# Test runners find these by their ending, so a prefix would not help.
_TEST_ENDING = re.compile(r"(?:_test(?=\.py$)|\.(?:test|spec)(?=\.[cm]?[jt]sx?$))", re.I)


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
    """Hands out the names for one folder: valid on Windows, distinct on a case-blind disk,
    and special to no tool.
    """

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
    name = _TEST_ENDING.sub(r"\g<0>_", name)
    # A leading dot would hide the file, or make it some tool's configuration.
    is_special = _DEVICE.match(name) or _OBEYED.fullmatch(name) or name.startswith(".")
    return f"_{name}" if is_special else name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())


def _split(name: str) -> tuple[str, str]:
    found = _EXTENSION.search(name)
    return (name[: found.start()], found[0]) if found else (name, "")


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
