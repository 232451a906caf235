"""The two things that the doctor asks of the internet."""

import dns.resolver
import urllib3


def lookup(name: str, kind: str) -> list[str]:
    try:
        answer = dns.resolver.resolve(name, kind, lifetime=10)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
        return []
    # A long TXT record comes as several quoted strings.
    return [record.to_text().replace('" "', "").strip('"').removesuffix(".") for record in answer]


def status_of(url: str) -> int:
    return urllib3.request("GET", url, timeout=15, retries=False).status
