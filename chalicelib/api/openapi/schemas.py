"""The JSON Schemas of requests and replies, each written once."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

Json = dict[str, Any]

REFERENCE = "#/components/schemas/{model}"


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class Schemas:
    """Hands out empty schemas, which `resolve` fills: only then are all names known."""

    def __init__(self) -> None:
        self._wanted: dict[tuple[Any, JsonSchemaMode], Json] = {}

    def request(self, model: object) -> Json:
        return self._wanted.setdefault((model, "validation"), {})

    def reply(self, shape: object) -> Json:
        return self._wanted.setdefault((shape, "serialization"), {})

    def fields(self, query: type[Any]) -> dict[str, Json]:
        """A query string cannot say null, so a parameter is its one other type."""
        schema = TypeAdapter(query).json_schema(schema_generator=_Untitled)
        return {name: _not_null(field) for name, field in schema["properties"].items()}

    def resolve(self) -> Json:
        """Fill what was handed out, and return the components that it refers to."""
        inputs = [(shape, mode, TypeAdapter(shape)) for shape, mode in self._wanted]
        found, shared = TypeAdapter.json_schemas(
            inputs, ref_template=REFERENCE, schema_generator=_Untitled
        )
        for key, schema in self._wanted.items():
            schema.update(found[key])
        return dict(shared["$defs"])


def _not_null(field: Json) -> Json:
    kept = {name: value for name, value in field.items() if name != "anyOf" and value is not None}
    return kept | field["anyOf"][0] if "anyOf" in field else kept
