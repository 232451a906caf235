"""What an endpoint is sent: the flat body, or a chat message made from it."""

import html
import re

import msgspec

from chalicelib.domain.dossier import Event
from chalicelib.domain.webhooks import EVENT_FIELDS, Format
from chalicelib.services import pages
from chalicelib.store.address import Address
from chalicelib.store.webhooks import Body

SENTENCES = {
    "item.submitted": "{item_key} was handed in.",
    "item.approved": "{item_key} was approved.",
    "item.message": "the client wrote about {item_key}.",
    "intake.completed": "everything is in.",
    "intake.archived": "the intake was archived.",
    "intake.stalled": "the intake has stalled. Missing: {missing}.",
    "intake.overdue": "it was due on {due_date}. Items still missing: {outstanding_items}.",
    "client.viewed": "the portal was opened.",
    "chase.bounced": "mail to {recipient} cannot be delivered.",
    "decision.answered": "{item_key} was decided.",
    "secret.revealed": "the secret {item_key} was revealed.",
}
# Escaped, and with the link, this stays under Discord's 2,000 characters.
LONGEST_SENTENCE = 800
DISCORD_NO_EMBEDS = 1 << 2


def flat(address: Address, project_name: str, event: Event) -> Body:
    return {
        "event": event.event,
        "event_id": f"evt_{address.intake_id.partition('_')[2]}_{event.seq}",
        "intake_id": address.intake_id,
        "account_id": address.account_id,
        "project_name": project_name,
        "created_at": event.created_at,
        **{name: event.facts.get(name) for name in EVENT_FIELDS[event.event]},
    }


def encode(body: Body, format_: Format, base_url: str) -> bytes:
    if format_ == "raw":
        return msgspec.json.encode(body)
    link = pages.intake(base_url, body["intake_id"])
    message = {"slack": _slack, "discord": _discord}[format_]
    return msgspec.json.encode(message(_sentence(body), link))


def _sentence(body: Body) -> str:
    missing = ", ".join(item["label"] for item in body.get("missing_items", ()))
    told = SENTENCES[body["event"]].format(**body, missing=missing)
    sentence = f"{body['project_name']}: {told}"
    return sentence if len(sentence) <= LONGEST_SENTENCE else sentence[:LONGEST_SENTENCE] + "…"


def _slack(sentence: str, link: str) -> Body:
    # Slack's mentions and named links all need angle brackets.
    text = f"{html.escape(sentence, quote=False)}\n{link}"
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _discord(sentence: str, link: str) -> Body:
    text = re.sub(r"[\\*_~`|<>\[\]()#@:.-]", r"\\\g<0>", sentence)
    return {
        "content": f"{text}\n{link}",
        "allowed_mentions": {"parse": []},
        "flags": DISCORD_NO_EMBEDS,
    }
