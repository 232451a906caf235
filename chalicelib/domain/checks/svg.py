"""Reading an SVG to the end, to learn that it is whole and whether it holds a script."""

import re
from typing import BinaryIO
from xml.parsers import expat

from chalicelib.domain import limits
from chalicelib.domain.checks.reading import read_at
from chalicelib.domain.checks.text import Unfit
from chalicelib.domain.checks.wording import damaged
from chalicelib.domain.phrases import phrase

_MARKUP = 1_000_000  # tags and attributes
_ENTITY_USES = 100_000
# Illustrator abbreviates its namespaces and styles so. Such an entity cannot nest or add markup.
_ILLUSTRATOR_NAME = re.compile(r"ns_\w+|st\d+")
_ILLUSTRATOR_VALUE = re.compile(r"[^&<%]{0,300}")
_ACTIVE_ELEMENTS = {"script", "handler", "iframe", "embed", "object"}
_ACTIVE_LINK = re.compile(
    r"(?:^|;)(?:(?:java|vb)script:|data:(?:text/html|application/xhtml))", re.IGNORECASE
)
_IGNORED_IN_LINKS = str.maketrans("", "", " \t\r\n")


def holds_script(filename: str, content: BinaryIO, size: int) -> bool:
    """Raises Unfit for a drawing that is broken or unsafe to open."""
    source = read_at(content, 0, size) if size <= limits.SVG_BYTES else None
    if source is None or source.count(b"<") + source.count(b"=") > _MARKUP:
        raise Unfit(
            phrase(
                "The drawing “{name}” is too complex. Please send a simpler one, or a PNG.",
                name=filename,
            )
        )
    try:
        return _Scan(filename, source).run()
    except (expat.ExpatError, ValueError, LookupError):  # the latter two for unknown encodings
        raise Unfit(damaged(filename)) from None


class _Scan:
    def __init__(self, filename: str, source: bytes) -> None:
        self._filename, self._source = filename, source
        self._may_abbreviate = source.count(b"&") <= _ENTITY_USES
        self._root: str | None = None
        self._active = False

    def run(self) -> bool:
        parser = expat.ParserCreate()
        parser.EntityDeclHandler = self._entity
        parser.AttlistDeclHandler = self._refuse
        parser.ProcessingInstructionHandler = self._instruction
        parser.StartElementHandler = self._element
        parser.Parse(self._source, True)
        if self._root != "svg":
            raise Unfit(damaged(self._filename))
        return self._active

    def _entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        plain = not is_parameter and value is not None and _ILLUSTRATOR_VALUE.fullmatch(value)
        if not (plain and self._may_abbreviate and _ILLUSTRATOR_NAME.fullmatch(name)):
            self._refuse()

    def _refuse(self, *_: object) -> None:
        raise Unfit(
            phrase(
                "“{name}” has parts (XML entities) that are not safe to open. "
                "Please export it again as a plain SVG, or as a PNG.",
                name=self._filename,
            )
        )

    def _instruction(self, target: str, data: str) -> None:
        self._active |= target == "xml-stylesheet" and "text/css" not in data

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        self._root = self._root or _local(name)
        self._active = (
            self._active
            or _local(name) in _ACTIVE_ELEMENTS
            or any(_is_active(_local(key), value) for key, value in attributes.items())
        )


def _is_active(attribute: str, value: str) -> bool:
    # An animation can set a handler or a link that is not there at first.
    if attribute.startswith("on") or (attribute == "attributename" and value.startswith("on")):
        return True
    return ":" in value and bool(_ACTIVE_LINK.search(value.translate(_IGNORED_IN_LINKS)))


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()
