"""One gettext catalogue for each language serves mail, portal and clients' errors."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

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


@cache
def translations(language: str) -> NullTranslations:
    """Compiled in memory, so that no build step can leave a catalogue out of date."""
    if language == "en":
        return NullTranslations()

    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with Path(__file__).with_name(f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def translate(message: str | Phrase, language: str) -> str:
    if isinstance(message, str):
        return message
    catalogue = translations(language)
    if message.plural:
        text = catalogue.ngettext(message.text, message.plural, message.number)
    else:
        text = catalogue.gettext(message.text)
    return text.format_map(message.values)
