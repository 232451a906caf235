"""A bound on the work of validating one answer, taken before the validator runs.

The validator cannot be interrupted, and each error it reports holds a copy of the value and of
the rule. A small schema and a small answer can therefore multiply into gigabytes.
"""

from collections.abc import Iterator
from itertools import accumulate

import msgspec

from chalicelib.domain import limits
from chalicelib.domain.checks import patterns
from chalicelib.domain.checks.subschemas import Schema, applying, for_entry, for_field, patterns_of

_STEPS_A_VISIT = 1500
_STEPS_A_BYTE = 15
_COPIED = ("enum", "const", "not", "required", "dependentRequired", "dependencies")


def affordable(schema: Schema, value: object) -> bool:
    totals = accumulate(_costs(schema, [schema], value))
    return all(total <= limits.CHECK_STEPS for total in totals)


def _costs(root: Schema, schemas: list[object], value: object) -> Iterator[int]:
    yield _STEPS_A_VISIT // 10 * len(schemas)
    size = len(msgspec.json.encode(value))
    for schema in applying(root, schemas):
        yield _cost(schema, value, size)
        for inner_schemas, inner_value in _inside(schema, value):
            yield from _costs(root, inner_schemas, inner_value)


def _inside(schema: Schema, value: object) -> Iterator[tuple[list[object], object]]:
    if isinstance(value, list):
        yield from ((for_entry(schema, index), entry) for index, entry in enumerate(value))
    elif isinstance(value, dict):
        yield from ((for_field(schema, name), field) for name, field in value.items())
        if "propertyNames" in schema:
            yield from (([schema["propertyNames"]], name) for name in value)


def _cost(schema: Schema, value: object, size: int) -> int:
    rule_size = len(msgspec.json.encode([schema[each] for each in _COPIED if each in schema]))
    copies = (_STEPS_A_VISIT + _STEPS_A_BYTE * size) * _errors(schema, value)
    text = "".join(value) if isinstance(value, str | dict) else ""
    matching = sum(patterns.steps(pattern, text) for pattern in patterns_of(schema))
    return copies + _STEPS_A_BYTE * rule_size + matching


def _errors(schema: Schema, value: object) -> int:
    """Each missing field, and each branch that is plain `false`, is an error of its own."""
    branches = [schema.get(keyword, ()) for keyword in ("allOf", "anyOf", "oneOf")]
    errors = 1 + sum(isinstance(branch, bool) for each in branches for branch in each)
    if not isinstance(value, dict):
        return errors
    wanted = [
        schema.get("required"),
        *schema.get("dependentRequired", {}).values(),
        *schema.get("dependencies", {}).values(),
    ]
    lists = (names for names in wanted if isinstance(names, list))
    return errors + sum(str(name) not in value for names in lists for name in names)
