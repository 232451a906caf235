"""Which JSON Schemas a caller may use: valid ones that fetch nothing and stay small."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from chalicelib.domain import limits
from chalicelib.domain.checks import patterns
from chalicelib.domain.checks.subschemas import Schema, children, patterns_of, target
from chalicelib.domain.errors import Fault, Invalid

_DEPTH = 40
_PATH_CHARS = 600  # the validator copies its path into every rule and every error
_TIME = re.compile(
    r"([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?(Z|[+-][0-9]{2}:[0-9]{2})?"
)
# Their cost cannot be told before they run.
_REFUSED = {
    "$dynamicRef": "$ref",
    "$recursiveRef": "$ref",
    "unevaluatedProperties": "additionalProperties",
    "unevaluatedItems": "items",
}


def validator(schema: Schema) -> Any:
    from jsonschema_rs import EmailOptions, validator_for

    return validator_for(
        schema,
        offline=True,
        validate_formats=True,
        # RFC 3339 wants seconds and an offset, which opening hours do not have.
        formats={"time": lambda text: bool(_TIME.fullmatch(text))},
        email_options=EmailOptions(require_tld=True, allow_display_text=False),
        pattern_options=patterns.engine(),
    )


def schema_faults(schema: Schema) -> list[Fault]:
    try:
        parts = written_out(schema)
    except Invalid as refusal:
        return list(refusal.faults)
    return _pattern_faults(parts) or _validity_faults(schema)


def written_out(root: Schema) -> list[tuple[str, Schema]]:
    """Every subschema with its path, each `$ref` followed. Raises Invalid if that has no end."""
    parts, weight = [], 0
    for path, schema in _walk(root, root, "schema", ()):
        parts.append((path, schema))
        weight += _own_bytes(schema)
        if len(parts) > limits.SCHEMA_PARTS or weight > limits.DEFINITION_BYTES:
            raise _refusal(
                "schema",
                f"With each $ref written out, the schema is over {limits.SCHEMA_PARTS} subschemas "
                f"or {limits.DEFINITION_BYTES} bytes. Simplify it, or split it into several items.",
            )
    return parts


def _own_bytes(schema: Schema) -> int:
    nested = sum(len(msgspec.json.encode(child)) for _, child in children(schema))
    return len(msgspec.json.encode(schema)) - nested


def _walk(
    root: Schema, schema: Schema, path: str, above: tuple[Schema, ...]
) -> Iterator[tuple[str, Schema]]:
    if any(schema is each for each in above):
        raise _refusal(path, "This $ref leads back to itself. Write out the levels that you need.")
    if len(above) > _DEPTH:
        raise _refusal(path, f"Nest subschemas and $refs at most {_DEPTH} deep.")
    if len(path + "".join(str(schema.get(k, "")) for k in ("$id", "id", "$ref"))) > _PATH_CHARS:
        raise _refusal(path[:100], "Use shorter property names, $refs and $id.")
    _check_keywords(schema, path, nested=bool(above))
    yield path, schema
    for step, child in [*children(schema), *_referred(root, schema, path)]:
        yield from _walk(root, child, f"{path}.{step}", (*above, schema))


def _check_keywords(schema: Schema, path: str, nested: bool) -> None:
    for keyword, other in _REFUSED.items():
        if keyword in schema:
            raise _refusal(f"{path}.{keyword}", f"{keyword} is not supported. Use {other}.")
    for keyword in ("$id", "id", "$schema"):
        # They would change what a $ref or a keyword below them means.
        if nested and isinstance(name := schema.get(keyword), str) and not name.startswith("#"):
            raise _refusal(f"{path}.{keyword}", f"Use {keyword} only at the top of the schema.")


def _referred(root: Schema, schema: Schema, path: str) -> list[tuple[str, Schema]]:
    if "$ref" not in schema:
        return []
    try:
        found = target(root, str(schema["$ref"]))
    except LookupError:
        raise _refusal(
            f"{path}.$ref",
            "A $ref must point at a place in this schema, such as #/$defs/address. "
            "Nothing is fetched: copy what it needs into $defs.",
        ) from None
    return [("$ref", found)] if isinstance(found, dict) else []


def _pattern_faults(parts: list[tuple[str, Schema]]) -> list[Fault]:
    paths = {pattern: path for path, schema in parts for pattern in patterns_of(schema)}
    if len(paths) > limits.SCHEMA_PATTERNS:
        return [Fault("schema", f"Use at most {limits.SCHEMA_PATTERNS} different patterns.")]
    sizes = [patterns.size(pattern) for pattern in paths]
    if len(sizes) > 1 and sum(sizes) > 2 * limits.PATTERN_SIZE:
        advice = "Together its patterns are too costly. Use + and maxLength for large counts."
        return [Fault("schema", advice)]
    flaws = ((path, patterns.flaw(pattern)) for pattern, path in paths.items())
    return [Fault(f"{path}.pattern", flaw) for path, flaw in flaws if flaw]


def _validity_faults(schema: Schema) -> list[Fault]:
    try:
        validator(schema)
    except ValueError as error:
        path = ".".join(map(str, ["schema", *getattr(error, "instance_path", ())]))
        reason = getattr(error, "message", str(error))[:300]
        return [Fault(path, f"Not valid JSON Schema: {reason}.")]
    return []


def _refusal(path: str, message: str) -> Invalid:
    return Invalid(Fault(path, message))
