"""Whether mail leaves SES, and will be believed."""

from infra.deploy.parameters import domain_of, find_identity
from infra.deploy.stack import operator_client
from infra.doctor import outside, shared
from infra.doctor.findings import Finding, failure, fine, warning

SPF = "include:amazonses.com"
GIVEN_UP = "SES has stopped looking for the records: retry the verification in its console."


def account() -> Finding:
    found = operator_client("sesv2").get_account()
    if not found["SendingEnabled"]:
        return failure("AWS has paused sending.", "See the SES console's account dashboard.")
    if not found["ProductionAccessEnabled"]:
        return failure(
            "The account is in the SES sandbox, so mail reaches only verified addresses.",
            "Request production access in the SES console of this region. Once it is granted,\n"
            "run `handin deploy` again, so that Handin learns the new sending rate.",
        )
    return fine(f"It may send {found['SendQuota']['Max24HourSend']:,.0f} mails a day.")


def dkim(sender: str) -> Finding:
    identity, domain = find_identity(sender), domain_of(sender)
    if not identity:
        return failure(f"SES does not know {domain}.", "Verify the domain in the SES console.")
    signing = identity.get("DkimAttributes", {})
    if signing.get("Status") == "SUCCESS" and signing["SigningEnabled"]:
        return fine(f"Mail from {domain} is signed.")
    zone = signing.get("SigningHostedZone", "dkim.amazonses.com")
    records = [f"{t}._domainkey.{domain} CNAME {t}.{zone}" for t in signing.get("Tokens", [])]
    mend = _add_to_dns(records) if records else f"Verify {domain} in SES, with Easy DKIM."
    if signing.get("Status") == "FAILED":
        mend += f"\n{GIVEN_UP}"
    if identity["VerifiedForSendingStatus"]:
        return warning(f"Mail from {domain} is not signed.", mend)
    return failure(f"No mail leaves until SES has verified {domain}.", mend)


def envelope(sender: str) -> Finding:
    """SPF is checked for the domain that takes the bounces, not for the sender's."""
    mail_from = (find_identity(sender) or {}).get("MailFromAttributes", {})
    if not (bounces := mail_from.get("MailFromDomain")):
        text = "The envelope is Amazon's, so DMARC rests on DKIM alone."
        return warning(text, "Give the identity a custom MAIL FROM domain in the SES console.")
    exchanger = f"feedback-smtp.{operator_client('sesv2').meta.region_name}.amazonses.com"
    mend = _add_to_dns([f"{bounces} MX 10 {exchanger}", f'{bounces} TXT "v=spf1 {SPF} ~all"'])
    if [record.split()[-1] for record in outside.lookup(bounces, "MX")] != [exchanger]:
        return warning(f"{bounces} does not lead to SES.", mend)
    if mail_from["MailFromDomainStatus"] == "FAILED":
        return warning(f"SES does not use {bounces}.", GIVEN_UP)
    return shared.spf(bounces, mend, naming=SPF)


def _add_to_dns(records: list[str]) -> str:
    return "\n  ".join(["Add to DNS:", *records])
