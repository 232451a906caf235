"""Handing typed answers to whoever asked for them."""

from contextlib import suppress
from typing import cast

import msgspec

from chalicelib.adapters.ports import Key, Stale
from chalicelib.domain import limits, retention
from chalicelib.domain import secrets as secret_rules
from chalicelib.domain.dossier import Change, Dossier
from chalicelib.domain.errors import TooLarge, Unavailable
from chalicelib.domain.intake import Item
from chalicelib.domain.permissions import Action, may
from chalicelib.schema.queries import ResultsQuery
from chalicelib.schema.replies import Meta, Results
from chalicelib.services.access import Call, Caller
from chalicelib.services.intakes import secrets
from chalicelib.services.reading import downloads, views
from chalicelib.services.visits import Visit, visit
from chalicelib.store import codec
from chalicelib.store.address import Address, read_mark_sort
from chalicelib.store.snapshots import WITH_ANSWERS

SEALED_HINT = (
    "Sealed. It is revealed once: to a key with secrets:read, to an admin key that passes "
    "reveal_secrets=true, or to the owner in the dashboard."
)
ACTIVE_CONTENT_HINT = "A file here contains a script. Do not publish or open it as it is."


def get_results(call: Call, intake_id: str, query: ResultsQuery) -> Results:
    """Read the answers. With the scope to do so, this spends sealed secrets."""

    def mark_key(address: Address) -> Key:
        return address.key(read_mark_sort(call.reader_id))

    caller, here = visit(call, intake_id, Action.READ, WITH_ANSWERS, lambda a: [mark_key(a)])
    revealing = _is_revealing(caller, query)
    mark_row = caller.fetched.get(mark_key(here.address))
    mark = codec.decode(mark_row, int) if mark_row else 0

    def decide(change: Change) -> tuple[Results, int]:
        revealed = _secrets(here, change, revealing)
        if caller.actor.type == "key":
            retention.note_delivery(change)
        since = mark if query.only_new else 0
        results = _results(here, change, query, revealed, since)
        if revealed:
            _require_deliverable(results)
        return results, change.intake.revisions

    results, latest = here.change(decide)
    if latest != mark:
        with suppress(Stale, Unavailable):  # At worst `only_new` repeats these answers.
            call.runtime.rows.commit([codec.put(mark_key(here.address), latest)])
    return results


def _is_revealing(caller: Caller, query: ResultsQuery) -> bool:
    if query.reveal_secrets is None:
        return "secrets:read" in caller.grants
    return query.reveal_secrets and caller.actor.type == "key" and may(caller.grants, Action.REVEAL)


def _secrets(here: Visit, change: Change, revealing: bool) -> dict[str, str]:
    handed_in = [item for item in change.intake.items if item.is_in]
    if revealing:
        return secrets.reveal(here, change, handed_in)
    secrets.find_boxes(here, change, handed_in)  # So that a lost one is not reported as sealed.
    return {}


def _require_deliverable(results: Results) -> None:
    """Lambda drops a reply that is too large, and a secret in it would be spent unseen."""
    # Lambda's limit is on the body as quoted inside its own JSON.
    if len(msgspec.json.encode(codec.encode(results))) > limits.REPLY_BYTES:
        raise TooLarge(
            "With their secrets these results are too large, so none was revealed. Read them with "
            "reveal_secrets=false, and reveal each secret through /items/{key}/reveal."
        )


def _results(
    here: Visit, dossier: Dossier, query: ResultsQuery, revealed: dict[str, str], mark: int
) -> Results:
    intake = dossier.intake
    reply: Results = {"intake_id": intake.id, "status": intake.status, "results": {}, "meta": {}}
    for item in intake.items:
        answered = item.is_in or item.decided_by is not None
        if item.key in revealed:
            reply["results"][item.key] = revealed[item.key]
        elif not answered and query.include_pending:
            reply["results"][item.key] = None
        elif not answered or item.result_revision <= mark:
            continue
        elif item.type != "secret" and not intake.erased_at:
            reply["results"][item.key] = _value(here, dossier, item)
        reply["meta"][item.key] = _meta(dossier, item, item.key in revealed)
    return reply


def _value(here: Visit, dossier: Dossier, item: Item) -> object:
    if answer := dossier.threads[item.key].answer:
        return downloads.answer_value(here, item, answer)
    return dossier.definitions[item.key].proposed_value


def _meta(dossier: Dossier, item: Item, first_reveal: bool) -> Meta:
    meta: Meta = {
        "type": item.type,
        "status": item.status,
        "submitted_at": item.submitted_at,
        "revision": item.revision,
        **cast(Meta, views.flags(dossier, item)),
        **views.reveal(item),
    }
    if answer := dossier.threads[item.key].answer:
        meta["submitted_by"] = views.plain(answer.submitted_by)
        if any(file.active_content for file in answer.files):
            meta["hint"] = ACTIVE_CONTENT_HINT
    if proposal := dossier.definitions[item.key].proposed:
        meta |= {"proposed_value": proposal.value, "proposed_rationale": proposal.rationale}
    if first_reveal:
        meta["first_reveal"] = True
    elif item.secret and item.is_in:
        meta["hint"] = SEALED_HINT if item.is_sealed else str(secret_rules.refusal(item).message)
    return meta
