"""The checks of a one-machine set-up. Run them with the server's own environment."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from chalicelib.adapters.ports import MailDeferred
from chalicelib.runtime import Runtime
from infra.deploy.parameters import domain_of
from infra.doctor import outside, shared
from infra.doctor.findings import Checks, Finding, failure, fine, warning
from infra.local.config import Config, read_config
from infra.local.installation import read_installation
from infra.local.machine import operator_runtime
from infra.local.server import is_loopback
from infra.local.smtp import Relay, SmtpMail
from infra.local.storage import KEY_FILE

ROOM_BYTES = 10**9


def checks(folder: Path, environment: Mapping[str, str], dkim_selector: str | None) -> Checks:
    base_url = read_installation(folder).base_url

    def on_data(check: Callable[[Runtime, str], Finding], mend: str) -> Finding:
        with operator_runtime(folder) as runtime:
            return check(runtime, mend)

    return {
        "Address": lambda: shared.front_door(base_url, "Start `handin serve`, and any proxy."),
        "TLS": lambda: _tls(base_url),
        "Data folder": lambda: _privacy(folder),
        "Disk": lambda: _room(folder),
        "Key": lambda: on_data(shared.key_access, f"Restore {folder / KEY_FILE} from a backup."),
        "Jobs": lambda: on_data(shared.late_jobs, "Start `handin serve`, or read its log."),
        **_mail_checks(read_config(base_url, environment), dkim_selector),
    }


def _mail_checks(config: Config, dkim_selector: str | None) -> Checks:
    relay, sender = config.relay, config.settings.mail_from
    if not relay:
        mend = "Set HANDIN_SMTP_URL and HANDIN_MAIL_FROM, for the server and for this command."
        return {"SMTP": lambda: warning("There is no relay, so no mail leaves.", mend)}
    domain = domain_of(sender)
    return {
        "SMTP": lambda: _smtp(relay, sender),
        "DKIM": lambda: _dkim(domain, dkim_selector),
        "SPF": lambda: shared.spf(domain, "Add the SPF record that your mail provider gives."),
        "DMARC": lambda: shared.dmarc(domain),
    }


def _tls(base_url: str) -> Finding:
    mend = "Put a TLS proxy in front, and start the server with --base-url https://..."
    if base_url.startswith("https:"):
        return fine("Links are https.")
    if is_loopback(str(urlsplit(base_url).hostname)):
        return warning("Links open on this machine alone.", mend)
    return failure("Clients would type their passwords over plain HTTP.", mend)


def _privacy(folder: Path) -> Finding:
    if folder.stat().st_mode & 0o077:
        return failure(f"Other users can enter {folder}.", f"chmod 700 {folder}")
    return fine(f"Only its owner can enter {folder}.")


def _room(folder: Path) -> Finding:
    free = shutil.disk_usage(folder).free
    text = f"{free / 10**9:.1f} GB are free."
    return fine(text) if free >= ROOM_BYTES else warning(text, "Make room, or delete old intakes.")


def _smtp(relay: Relay, sender: str) -> Finding:
    try:
        SmtpMail(relay, sender).rehearse()
    except MailDeferred as error:
        return failure(str(error), "Check HANDIN_SMTP_URL and HANDIN_MAIL_FROM with your provider.")
    return fine(f"{relay.host} takes mail from {sender}.")


def _dkim(domain: str, selector: str | None) -> Finding:
    if not selector:
        return warning("Not checked.", "Give --dkim-selector the name that your relay signs with.")
    name = f"{selector}._domainkey.{domain}"
    if any("p=" in text for text in outside.lookup(name, "TXT")):
        return fine(f"{name} holds a key.")
    return warning(f"{name} holds no key.", "Add the DKIM record that your mail provider gives.")
