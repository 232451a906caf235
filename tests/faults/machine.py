"""`handin serve` as a real process, and a client who notes all that it acknowledges."""

import re
from contextlib import contextmanager
from threading import Thread

import httpx

from tests.support.harness import CLIENT, NO_CERTIFICATES
from tests.support.processes import started
from tests.support.story import MENU, SECRET, TEXT

ITEMS = "/v1/portal/items"
LOOPBACK = {"HANDIN_PRIVATE_NETWORKS": "127.0.0.1/32"}


class Machine:
    """One data folder, through any number of starts."""

    def __init__(self, folder, through=(), **environment):
        self.folder, self._options = folder, {"through": through, **environment}
        self.key = self.cookies = None
        self.log = []

    @contextmanager
    def running(self, port=0):
        arguments = "serve", "--data", self.folder, "--port", port
        with started(*arguments, until="Ctrl-C", **self._options) as self.process:
            reader = Thread(target=self.log.extend, args=[self.process.stdout])
            reader.start()
            try:
                with self._client() as self.http:
                    self._set_up()
                    yield self
            finally:
                self.process.kill()
                reader.join()

    def _client(self):
        url = self.process.base_url
        options = {"verify": NO_CERTIFICATES, "trust_env": False, "timeout": 120}
        return httpx.Client(base_url=url, headers={"Origin": url}, cookies=self.cookies, **options)

    def _set_up(self):
        if not self.key:
            link = re.search(r"#/link/(\S+)", self.process.output)[1]
            owner = {"token": link, "password": "a long enough phrase", "email": "o@studio.example"}
            self.http.post("/v1/links/use", json=owner).raise_for_status()
            made = self.http.post("/v1/keys", json={"name": "Test", "scopes": ["admin"]})
            self.key, self.cookies = made.json()["key"], dict(self.http.cookies)

    def request(self, method, path, body=None, token=None, **options):
        headers = {"Authorization": f"Bearer {token or self.key}"}
        return self.http.request(method, path, json=body, headers=headers, **options)

    def call(self, method, path, body=None, token=None):
        reply = self.request(method, path, body, token).raise_for_status()
        return reply.json() if reply.content else None

    def create(self, *items):
        """Returns the intake's path and its portal token."""
        body = {"project_name": "Bistro website", "client": CLIENT, "items": items}
        made = self.call("POST", "/v1/intakes", body)
        return f"/v1/intakes/{made['intake_id']}", made["portal_url"].partition("#")[2]

    def upload(self, token, key, filename, data):
        """Returns the path that completes it."""
        file = {"filename": filename, "size": len(data)}
        upload = self.call("POST", f"{ITEMS}/{key}/uploads", file, token)
        for index, part in enumerate(upload["parts"]):
            content = data[index * upload["part_size"] :][: upload["part_size"]]
            self.http.put(part["url"], content=content).raise_for_status()
        return f"{ITEMS}/{key}/uploads/{upload['upload_id']}/complete"


class Ledger:
    def __init__(self, machine):
        self._machine = machine
        self.intakes, self.answers, self.files = [], [], []
        self.sealed, self.asked, self.shown = [], [], []

    def __len__(self):
        return sum(map(len, (self.intakes, self.answers, self.files, self.sealed, self.shown)))

    def hand_in(self, reveal=False):
        machine = self._machine
        url, token = machine.create(TEXT, SECRET, MENU)
        self.intakes.append(url)
        machine.call("PUT", f"{ITEMS}/tagline", {"value": url}, token)
        self.answers.append(url)
        machine.call("PUT", f"{ITEMS}/hosting", {"value": url}, token)
        self.sealed.append(url)
        machine.call("POST", machine.upload(token, "menu", "menu.txt", _menu(url)), token=token)
        self.files.append(url)
        if reveal:
            self.asked.append(url)
            assert machine.call("POST", f"{url}/items/hosting/reveal") == {"value": url}
            self.shown.append(url)

    def check_answers(self):
        for url in self.intakes:
            items = {item["key"]: item for item in self._machine.call("GET", url)["items"]}
            if url in self.answers:
                assert items["tagline"]["value"] == url
            if url in self.files:
                link = items["menu"]["value"]["url"]
                assert self._machine.http.get(link, follow_redirects=True).content == _menu(url)

    def check_secrets(self):
        """A reveal that was asked for and never answered may have gone either way."""
        for url in self.sealed:
            reply = self._machine.request("POST", f"{url}/items/hosting/reveal").json()
            if url in self.shown or (url in self.asked and "error" in reply):
                assert reply["error"] == "already_revealed"
            else:
                assert reply == {"value": url}


def _menu(url):
    return f"{url}\n".encode() * 1000
