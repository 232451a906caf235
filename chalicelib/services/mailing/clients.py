"""Mail to a client."""

from email.message import EmailMessage
from email.policy import SMTP

from chalicelib.mail.mime import ascii_address
from chalicelib.services import signing
from chalicelib.services.jobs import Claim
from chalicelib.services.visits import visit_as_clock


def send(claim: Claim) -> None:
    runtime = claim.runtime
    dossier = visit_as_clock(runtime, claim.address).read()
    intake = dossier.intake
    for recipient in intake.recipients:
        if recipient.email == claim.job.payload["recipient"]:
            url = signing.portal_url(runtime, dossier.account, intake.id, recipient.link.id)
            message = EmailMessage(SMTP)
            message["From"] = runtime.settings.mail_from
            message["To"] = ascii_address(recipient.email)
            message["Subject"] = intake.project_name
            message.set_content(url + "\n")
            runtime.mail.send(ascii_address(recipient.email), message.as_bytes(), {})
