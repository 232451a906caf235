"""`python -m infra.catalogues` brings every catalogue in line with the phrases in the code."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po

import chalicelib
from chalicelib.locales import LANGUAGES, TEAM_LANGUAGES, Readers, catalogue_path

SOURCE = Path(chalicelib.__file__).parent
TEAM_SOURCE = SOURCE / "mail" / "team"
# How many of a call's first arguments are text to translate.
TEXTS = {"phrase": 1, "counted": 2}
HEADER = "# These translations are model-written. Corrections from native speakers are welcome."

MessageId = str | tuple[str, ...]


def catalogues() -> Iterator[tuple[str, Readers]]:
    for readers in get_args(Readers):
        languages = TEAM_LANGUAGES if readers == "team" else LANGUAGES
        yield from ((language, readers) for language in languages if language != "en")


def phrases(readers: Readers) -> dict[MessageId, str]:
    """Each phrase, with the first file that has it."""
    found: dict[MessageId, str] = {}
    for path in sorted(SOURCE.rglob("*.py")):
        if path.is_relative_to(TEAM_SOURCE) == (readers == "team"):
            for message_id in _phrases_in(path):
                found.setdefault(message_id, path.relative_to(SOURCE).as_posix())
    return found


def read(language: str, readers: Readers) -> Catalog:
    with catalogue_path(language, readers).open("rb") as source:
        return read_po(source)


def update(language: str, readers: Readers, wanted: dict[MessageId, str]) -> int:
    """Returns how many phrases still lack a translation."""
    old = read(language, readers)
    new = Catalog(locale=language, fuzzy=False)
    for message_id, place in wanted.items():
        known = old.get(message_id)
        new.add(message_id, known.string if known else "", auto_comments=[place])
    with catalogue_path(language, readers).open("wb") as target:
        target.write(_header(new).encode())
        write_po(target, new, width=0, omit_header=True)
    return sum(not all(forms(message)) for message in new if message.id)


def forms(message: Message) -> list[str]:
    """A translation's plural forms, or its only one. An empty one is not translated yet."""
    return (
        list(message.string) if isinstance(message.string, tuple | list) else [message.string or ""]
    )


def _header(catalogue: Catalog) -> str:
    """Babel's own has dates, which would change every file on every run."""
    fields = {
        "Language": catalogue.locale,
        "Plural-Forms": catalogue.plural_forms,
        "Content-Type": "text/plain; charset=utf-8",
    }
    lines = "".join(f'"{name}: {value}\\n"\n' for name, value in fields.items())
    return f'{HEADER}\nmsgid ""\nmsgstr ""\n{lines}\n'


def _phrases_in(path: Path) -> Iterator[MessageId]:
    calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in TEXTS:
            texts = tuple(ast.literal_eval(text) for text in call.args[: TEXTS[call.func.id]])
            yield texts if len(texts) > 1 else texts[0]


def main() -> None:
    wanted = {readers: phrases(readers) for readers in get_args(Readers)}
    for language, readers in catalogues():
        left = update(language, readers, wanted[readers])
        print(f"{language} ({readers}): {left} to translate")


if __name__ == "__main__":
    main()
