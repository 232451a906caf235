"""The job that tells an account's owner about an intake."""

from chalicelib.domain.dossier import Dossier
from chalicelib.mail.team import notices
from chalicelib.services import pages
from chalicelib.services.jobs import Claim
from chalicelib.services.mailing.post import post_to_team
from chalicelib.services.visits import visit_as_clock
from chalicelib.store.snapshots import Parts


def send(claim: Claim) -> None:
    runtime, facts = claim.runtime, claim.job.payload
    parts = Parts(definitions=True, threads=tuple(facts["item_keys"]))
    dossier = visit_as_clock(runtime, claim.address, parts).read()
    url = pages.intake(runtime.settings.base_url, dossier.intake.id)
    if _is_wanted(dossier, facts["mail"]) and (letter := notices.letter(dossier, facts, url)):
        post_to_team(claim, letter, dossier.account.owner_email)


def _is_wanted(dossier: Dossier, mail: str) -> bool:
    if dossier.intake.erased_at:
        return False
    # Archiving must not be a way for a key to hide that it read a secret.
    is_current = not dossier.intake.archived_at or mail in ("secret_revealed", "intake_completed")
    return is_current and getattr(dossier.account.notices, mail, True)
