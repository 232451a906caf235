"""The requests that Handin makes: one for each kind of event."""

from chalicelib.api.openapi.schemas import Json
from chalicelib.domain.webhooks import EVENT_FIELDS

TEXT: Json = {"type": "string"}
COUNT: Json = {"type": "integer"}
ALWAYS = {
    "event_id": TEXT
    | {"description": "The same in every attempt, so that repeats can be dropped."},
    "intake_id": TEXT,
    "account_id": TEXT,
    "project_name": TEXT,
    "created_at": TEXT | {"format": "date-time"},
}
NOT_TEXT: dict[str, Json] = {
    "attempts": COUNT,
    "outstanding_items": COUNT,
    "still_chasing": {"type": "boolean"},
    "due_date": TEXT | {"format": "date"},
    "missing_items": {
        "type": "array",
        "items": {"type": "object", "properties": {"key": TEXT, "label": TEXT}},
    },
}
HEADERS = {
    "webhook-id": "Standard Webhooks: the message's id.",
    "webhook-timestamp": "Standard Webhooks: Unix seconds at this attempt.",
    "webhook-signature": "Standard Webhooks: signed with the endpoint's `whsec_` secret.",
    "X-BriefGate-Signature": "`t=<Unix seconds>,v1=<hex>`: an HMAC-SHA256 of `<t>.<body>`, "
    "keyed with the whole secret string.",
}


def webhooks() -> Json:
    return {event: {"post": _delivery(event)} for event in EVENT_FIELDS}


def _delivery(event: str) -> Json:
    added = {name: NOT_TEXT.get(name, TEXT) for name in EVENT_FIELDS[event]}
    fields = {"event": TEXT | {"const": event}, **ALWAYS, **added}
    body = {"type": "object", "properties": fields, "required": list(fields)}
    return {
        "summary": f"{event}, to an endpoint whose format is raw",
        "parameters": [
            {"name": name, "in": "header", "required": True, "description": text, "schema": TEXT}
            for name, text in HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
        "responses": {"2XX": {"description": "Received. After anything else, Handin tries again."}},
    }
