"""Mail to an account's owner."""

from email.message import EmailMessage
from email.policy import SMTP

from chalicelib.mail.mime import ascii_address
from chalicelib.services.jobs import Claim
from chalicelib.services.visits import visit_as_clock


def send(claim: Claim) -> None:
    dossier = visit_as_clock(claim.runtime, claim.address).read()
    message = EmailMessage(SMTP)
    message["From"] = claim.runtime.settings.mail_from
    message["To"] = owner = ascii_address(dossier.account.owner_email)
    message["Subject"] = dossier.intake.project_name
    message.set_content(claim.job.payload["mail"])
    claim.runtime.mail.send(owner, message.as_bytes(), {})
