"""The team hears from Handin itself, in the account's language if there is a catalogue for it."""

from chalicelib.domain.account import Account
from chalicelib.locales import TEAM_LANGUAGES
from chalicelib.mail.letters import Letterhead

SENDER = "Handin"


def letterhead(account: Account) -> Letterhead:
    language = account.language if account.language in TEAM_LANGUAGES else "en"
    return Letterhead(SENDER, language, "team")
