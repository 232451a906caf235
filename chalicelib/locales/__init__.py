"""One gettext catalogue for each language serves mail, portal and clients' errors."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Literal

from chalicelib.domain.phrases import Phrase

LANGUAGES = {
    "cs": "Čeština",
    "de": "Deutsch",
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "hu": "Magyar",
    "it": "Italiano",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt": "Português",
    "sk": "Slovenčina",
    "uk": "Українська",
}
TEAM_LANGUAGES = ("cs", "en")

Readers = Literal["clients", "team"]
"""Mail to an account's own people has a catalogue apart, in fewer languages."""


def catalogue_path(language: str, readers: Readers) -> Path:
    return Path(__file__).parent / ("team" if readers == "team" else "") / f"{language}.po"


@cache
def translations(language: str, readers: Readers = "clients") -> NullTranslations:
    """Compiled in memory, so that no build step can leave a catalogue out of date."""
    if language == "en":
        return NullTranslations()

    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with catalogue_path(language, readers).open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def translate(message: str | Phrase, language: str, readers: Readers = "clients") -> str:
    if isinstance(message, str):
        return message
    catalogue = translations(language, readers)
    if message.plural:
        text = catalogue.ngettext(message.text, message.plural, message.number)
    else:
        text = catalogue.gettext(message.text)
    return text.format_map(message.values)
