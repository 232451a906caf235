"""A filled-in form: read each field as its schema means it, then validate the whole."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from chalicelib.domain.checks.numbers import number
from chalicelib.domain.checks.schema_cost import affordable
from chalicelib.domain.checks.schema_errors import faults_of
from chalicelib.domain.checks.schemas import validator
from chalicelib.domain.checks.subschemas import Schema, applying, for_entry, for_field
from chalicelib.domain.checks.text import Unfit, is_blank, tidy, tidy_line, visible
from chalicelib.domain.checks.urls import as_uri, web_address
from chalicelib.domain.checks.wording import EMPTY, TOO_LONG
from chalicelib.domain.errors import Fault, Invalid
from chalicelib.domain.phrases import Phrase

_OBJECT_OF_STRINGS = {"type": "object", "additionalProperties": {"type": "string"}}
_MOST_FAULTS = 100
_PATH_CHARS = 1000
_SHORT_TIME = re.compile(r"([0-9]{1,2})[:.]([0-9]{2})")
# With slashes the day and the month could be either way round.
_DOTTED_DATE = re.compile(r"([0-9]{1,2})\. ?([0-9]{1,2})\. ?([0-9]{4})")
_OTHER_SCHEME = re.compile(r"(?!https?:|javascript:|vbscript:|data:)[a-z][a-z0-9+-]*:", re.I)


def check_structured(schema: Schema | None, value: object, language: str) -> Any:
    schema = _OBJECT_OF_STRINGS if schema is None else schema
    form = _Form(schema, language)
    # Reading walks the same ground as validating, and may change what there is to validate.
    answer = _within_budget(schema, form.read([schema], _within_budget(schema, value), "value"))
    for error in islice(validator(schema).iter_errors(answer), _MOST_FAULTS):
        for path, message in faults_of(error):
            form.faults.setdefault(path, message)
    if form.faults:
        raise Invalid(*(Fault(*fault) for fault in islice(form.faults.items(), _MOST_FAULTS)))
    if is_blank(answer):
        raise Unfit(EMPTY)
    return answer


@dataclass
class _Form:
    root: Schema
    language: str
    faults: dict[str, str | Phrase] = field(default_factory=dict)

    def read(self, given: Iterable[object], value: object, path: str) -> object:
        schemas = list(applying(self.root, given))
        path = path[:_PATH_CHARS]  # else a very long name is copied for every value below it
        if isinstance(value, dict):
            return self._fields(schemas, value, path)
        if isinstance(value, list):
            return self._entries(schemas, value, path)
        try:
            return self._typed(schemas, value) if isinstance(value, str) else value
        except Unfit as unfit:
            self.faults[path] = unfit.reason
            return value

    def _fields(self, schemas: list[Schema], fields: dict[str, object], path: str) -> object:
        """A field left blank is left out, so that `required` decides about it."""
        return {
            name: self.read(_all(for_field(s, name) for s in schemas), value, f"{path}.{name}")
            for name, value in fields.items()
            if not isinstance(value, str) or visible(value)
        }

    def _entries(self, schemas: list[Schema], entries: list[object], path: str) -> object:
        return [
            self.read(_all(for_entry(s, index) for s in schemas), value, f"{path}.{index}")
            for index, value in enumerate(entries)
        ]

    def _typed(self, schemas: list[Schema], text: str) -> object:
        if text in _said(schemas, "enum") + _said(schemas, "const"):
            return text
        types, formats = _said(schemas, "type"), _said(schemas, "format")
        if "string" not in types and ("number" in types or "integer" in types):
            return number(tidy_line(text), self.language, whole="number" not in types)
        return _in_format(tidy(text), formats)


def _in_format(text: str, formats: list[object]) -> str:
    if "time" in formats and (time := _SHORT_TIME.fullmatch(text)):
        return f"{time[1]:0>2}:{time[2]}"
    if "date" in formats and (date := _DOTTED_DATE.fullmatch(text)):
        return f"{date[3]}-{date[2]:0>2}-{date[1]:0>2}"
    if formats in (["uri"], ["iri"], ["url"]) and not _OTHER_SCHEME.match(text):
        return as_uri(web_address(text)) if formats == ["uri"] else web_address(text)
    return text


def _within_budget(schema: Schema, value: object) -> object:
    if not affordable(schema, value):
        raise Unfit(TOO_LONG)
    return value


def _said(schemas: list[Schema], keyword: str) -> list[object]:
    held = (schema[keyword] for schema in schemas if keyword in schema)
    return _all(each if isinstance(each, list) else [each] for each in held)


def _all(lists: Iterable[list[object]]) -> list[object]:
    return [each for some in lists for each in some]
