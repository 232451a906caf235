"""The page behind a reminder's stop link. It has no script, so nothing submits by itself."""

from collections.abc import Sequence

from chalicelib.domain.dossier import Dossier
from chalicelib.domain.phrases import Phrase, phrase
from chalicelib.locales import translate
from chalicelib.mail.letters import render


def question(dossier: Dossier) -> str:
    text = phrase(
        "You will get no more reminders about “{project}”, and {sender} will be told.",
        project=dossier.intake.project_name,
        sender=dossier.branding.sender_name,
    )
    language = dossier.intake.client.language
    return _page(language, phrase("Stop these reminders?"), [text], phrase("Stop reminders"))


def stopped(dossier: Dossier) -> str:
    paragraphs = [
        phrase(
            "You will get no more reminders about “{project}”.", project=dossier.intake.project_name
        ),
        _whom_to_ask(dossier),
    ]
    return _page(dossier.intake.client.language, phrase("Reminders are stopped"), paragraphs)


def archived(dossier: Dossier) -> str:
    return closed(dossier.intake.client.language, _whom_to_ask(dossier))


def closed(language: str, *more: Phrase) -> str:
    text = phrase("This request is closed, so no more reminders will come.")
    return _page(language, phrase("Reminders are stopped"), [text, *more])


def unknown() -> str:
    text = phrase("This link is not complete. Please open it again from the email.")
    return _page("en", phrase("This link does not work"), [text])


def _whom_to_ask(dossier: Dossier) -> Phrase:
    return phrase("If you have a question, write to {contact}.", contact=dossier.branding.reply_to)


def _page(
    language: str, title: Phrase, paragraphs: Sequence[Phrase], button: Phrase | None = None
) -> str:
    values: dict[str, object] = {
        "language": language,
        "title": translate(title, language),
        "paragraphs": [translate(paragraph, language) for paragraph in paragraphs],
        "button": button and translate(button, language),
    }
    return render("stop.html", values)
