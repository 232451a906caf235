"""Sentences for clients, kept untranslated until their language is known."""

from collections.abc import Mapping
from typing import NamedTuple


class Phrase(NamedTuple):
    text: str
    values: Mapping[str, object]
    plural: str | None = None
    number: int = 1

    def __str__(self) -> str:
        text = self.plural if self.plural and self.number != 1 else self.text
        return text.format_map(self.values)


def phrase(text: str, /, **values: object) -> Phrase:
    return Phrase(text, values)


def counted(text: str, plural: str, count: int, /, **values: object) -> Phrase:
    return Phrase(text, {"count": count, **values}, plural, count)
