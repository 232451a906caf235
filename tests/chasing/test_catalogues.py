from string import Formatter

import pytest
from babel.messages.plurals import get_plural

from infra import catalogues

# A greeting may go without the name, which some languages would have to decline.
GREETING = "Hello {client},"

each_catalogue = pytest.mark.parametrize(("language", "readers"), list(catalogues.catalogues()))


@pytest.fixture(scope="module")
def wanted():
    return {readers: catalogues.phrases(readers) for readers in ("clients", "team")}


def messages(language, readers):
    return [message for message in catalogues.read(language, readers) if message.id]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@each_catalogue
def test_every_phrase_is_translated(wanted, language, readers):
    found = messages(language, readers)
    translated = {m.id for m in found if all(catalogues.forms(m)) and not m.fuzzy}
    assert translated == wanted[readers].keys(), "Run `make catalogues`, then translate."


@each_catalogue
def test_a_counted_phrase_has_each_of_the_languages_forms(language, readers):
    catalogue, plural = catalogues.read(language, readers), get_plural(language)
    assert catalogue.num_plurals == plural.num_plurals
    counts = {len(catalogues.forms(message)) for message in catalogue if message.pluralizable}
    assert counts == {plural.num_plurals}


@each_catalogue
def test_a_translation_has_the_placeholders_of_its_phrase(language, readers):
    for message in messages(language, readers):
        source = message.id[1] if message.pluralizable else message.id
        for form in filter(None, catalogues.forms(message)):
            left_out = {"client"} if source == GREETING else set()
            assert placeholders(form) | left_out == placeholders(source), form
