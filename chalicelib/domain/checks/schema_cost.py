"""A bound on the work of validating one answer, taken before the validator runs.

The validator cannot be interrupted, and each error it reports holds a copy of the value, its
path and the rule. A small schema and a small answer can multiply into gigabytes.
"""

from collections.abc import Iterator
from itertools import accumulate

import msgspec

from chalicelib.domain import limits
from chalicelib.domain.checks import patterns
from chalicelib.domain.checks.subschemas import (
    Schema,
    applying,
    by_name,
    for_entry,
    for_field,
    listed,
    patterns_of,
)

_STEPS_A_LOOK = 100
_STEPS_AN_ERROR = 1500
_STEPS_A_BYTE = 15
_BRANCHES = ("allOf", "anyOf", "oneOf")
_DEPENDENTS = ("dependentRequired", "dependentSchemas", "dependencies")
_COPIED = (
    *("enum", "const", "not", "required", "dependentRequired", "dependencies", "format"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
)


def affordable(schema: Schema, value: object) -> bool:
    totals = accumulate(_costs(schema, [schema], value, path_size=0))
    return all(total <= limits.CHECK_STEPS for total in totals)


def _costs(root: Schema, schemas: list[object], value: object, path_size: int) -> Iterator[int]:
    error = _STEPS_AN_ERROR + _STEPS_A_BYTE * (_size(value) + path_size)
    yield _STEPS_A_LOOK * len(schemas) + error * schemas.count(False)
    for schema in applying(root, schemas):
        yield error * _most_errors(schema, value) + _rule_cost(schema, value)
        for name, inner_schemas, inner in _inside(schema, value):
            yield from _costs(root, inner_schemas, inner, path_size + _size(name))


def _inside(schema: Schema, value: object) -> Iterator[tuple[str | int, list[object], object]]:
    if isinstance(value, list):
        yield from ((index, for_entry(schema, index), entry) for index, entry in enumerate(value))
    elif isinstance(value, dict):
        yield from ((name, for_field(schema, name), field) for name, field in value.items())
        if "propertyNames" in schema:
            yield from ((name, [schema["propertyNames"]], name) for name in value)


def _rule_cost(schema: Schema, value: object) -> int:
    copied = _size([schema[keyword] for keyword in _COPIED if keyword in schema])
    text = "".join(value) if isinstance(value, str | dict) else ""
    matching = sum(patterns.steps(pattern, text) for pattern in patterns_of(schema))
    looks = len(schema) + len(by_name(schema, "properties")) // 10
    return _STEPS_A_LOOK * looks + _STEPS_A_BYTE * copied + matching


def _most_errors(schema: Schema, value: object) -> int:
    """Each missing field, and each branch that is plain `false`, is an error of its own."""
    rules = [
        listed(schema, "required"),
        *(branch for name in _BRANCHES for branch in listed(schema, name)),
        *(rule for name in _DEPENDENTS for rule in by_name(schema, name).values()),
    ]
    errors = 1 + sum(isinstance(rule, bool) for rule in rules)
    if isinstance(value, dict):
        lists = (rule for rule in rules if isinstance(rule, list))
        errors += sum(str(name) not in value for names in lists for name in names)
    return errors


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))
