"""Finding one's way in a JSON Schema without running it."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

_SAME_VALUE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_SAME_VALUE_BY_NAME = ("dependentSchemas", "dependencies")
_INSIDE = (
    *("items", "prefixItems", "additionalItems", "contains"),
    *("additionalProperties", "propertyNames", "contentSchema"),
)
_INSIDE_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")


def target(root: Schema, reference: str) -> Any:
    """What a local `$ref` points at. Raises LookupError if there is no such place."""
    if reference != "#" and not reference.startswith("#/"):
        raise LookupError(reference)
    found: Any = root
    for step in unquote(reference).split("/")[1:]:
        if isinstance(found, list) and step.isdecimal() and len(step) < 10:
            found = found[int(step)]
        elif isinstance(found, dict):
            found = found[step.replace("~1", "/").replace("~0", "~")]
        else:
            raise LookupError(reference)
    return found


def children(schema: Schema) -> Iterator[tuple[str, Schema]]:
    """The schemas written directly inside this one, each with its path from here."""
    return _under(schema, _SAME_VALUE + _INSIDE, _SAME_VALUE_BY_NAME + _INSIDE_BY_NAME)


def applying(root: Schema, schemas: Iterable[object]) -> Iterator[Schema]:
    """These schemas, and all that they may bring to bear on the same value."""
    for schema in schemas:
        if isinstance(schema, dict):
            yield schema
            branches = _under(schema, _SAME_VALUE, _SAME_VALUE_BY_NAME)
            yield from applying(root, (branch for _, branch in branches))
            if "$ref" in schema:
                yield from applying(root, [target(root, schema["$ref"])])


def for_field(schema: Schema, name: str) -> list[object]:
    """Every pattern is taken to match the name: to know better would mean running it."""
    named = by_name(schema, "properties").get(name, schema.get("additionalProperties"))
    return [named, *by_name(schema, "patternProperties").values()]


def for_entry(schema: Schema, index: int) -> list[object]:
    leading, rest = listed(schema, "prefixItems"), schema.get("items")
    if isinstance(rest, list):  # drafts before 2020-12
        leading, rest = rest, schema.get("additionalItems")
    return [*leading[index : index + 1], rest, schema.get("contains")]


def patterns_of(schema: Schema) -> list[str]:
    found = [schema.get("pattern"), *by_name(schema, "patternProperties")]
    return [pattern for pattern in found if isinstance(pattern, str)]


def by_name(schema: Schema, keyword: str) -> dict[str, Any]:
    """A draft that does not know a keyword lets it hold anything."""
    return held if isinstance(held := schema.get(keyword), dict) else {}


def listed(schema: Schema, keyword: str) -> list[Any]:
    return held if isinstance(held := schema.get(keyword), list) else []


def _under(
    schema: Schema, plain: tuple[str, ...], named: tuple[str, ...]
) -> Iterator[tuple[str, Schema]]:
    for keyword, held in schema.items():
        places: Iterable[tuple[str, object]] = ()
        if keyword in named and isinstance(held, dict):
            places = ((f"{keyword}.{name}", each) for name, each in held.items())
        elif keyword in plain and isinstance(held, list):
            places = ((f"{keyword}.{index}", each) for index, each in enumerate(held))
        elif keyword in plain:
            places = [(keyword, held)]
        yield from ((path, each) for path, each in places if isinstance(each, dict))
