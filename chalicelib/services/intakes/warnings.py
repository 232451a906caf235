"""What is allowed but probably not meant. Warnings never block."""

from collections.abc import Iterable, Iterator

from chalicelib.domain.checks.definitions import definition_warnings
from chalicelib.domain.dossier import Dossier
from chalicelib.domain.reminders.calendar import today
from chalicelib.domain.reminders.chasing import calendar_of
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
    day = today(runtime.now(), intake.client.timezone)
    if country := calendar_of(intake).country_without_holidays(day.year):
        yield f"client.country: No public holidays are known for {country}, so none is skipped."
    if intake.due_date and intake.due_date < day:
        yield f"due_date: {intake.due_date} is in the past."
    if not intake.client_items:
        yield "items: None is for the client, so the client is not mailed."
