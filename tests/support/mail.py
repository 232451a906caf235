"""Mail as its reader sees it."""

import re
from email import message_from_string, policy


class Received:
    def __init__(self, kept):
        self.to, self.sent_at, self.raw, self.tags = kept.to, kept.sent_at, kept.raw, kept.tags
        self.message = message_from_string(kept.raw, policy=policy.default)
        self.subject = str(self.message["Subject"])

    def __getitem__(self, header):
        return self.message[header]

    def __repr__(self):
        return f"<{self.sent_at:%a %Y-%m-%d %H:%M} to {self.to}: {self.subject}>"

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @property
    def links(self):
        return re.findall(r"https?://[^\s<>]+", self.text)

    @property
    def portal_url(self):
        return next(link for link in self.links if "/portal/#" in link)
