"""What is allowed but probably not meant. Warnings never block."""

from collections.abc import Iterable, Iterator
from zoneinfo import ZoneInfo

from chalicelib.domain.checks.definitions import definition_warnings
from chalicelib.domain.dossier import Dossier
from chalicelib.runtime import Runtime

NO_MAIL_LEAVES = (
    "No mail left: this Handin has no mail relay, so it only keeps mail for the owner to read. "
    "Give the client the portal_url yourself."
)


def warnings(runtime: Runtime, dossier: Dossier, item_keys: Iterable[str]) -> list[str]:
    about_items = [
        f"{key}.{path}: {message}"
        for key in item_keys
        for path, message in definition_warnings(dossier.definitions[key])
    ]
    return [*_about_intake(runtime, dossier), *about_items]


def _about_intake(runtime: Runtime, dossier: Dossier) -> Iterator[str]:
    intake = dossier.intake
    if intake.invited_at and not runtime.settings.mail_leaves:
        yield NO_MAIL_LEAVES
    today = runtime.now().astimezone(ZoneInfo(intake.client.timezone)).date()
    if intake.due_date and intake.due_date < today:
        yield f"due_date: {intake.due_date} is in the past."
    if not intake.client_items:
        yield "items: None is for the client, so the client is not mailed."
