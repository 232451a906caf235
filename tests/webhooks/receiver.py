"""A webhook receiver on loopback."""

import json
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Condition, Thread
from typing import NamedTuple

from standardwebhooks import Webhook

from tests.support.story import ok


class Received(NamedTuple):
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def verified(self, secret):
        return Webhook(secret).verify(self.body, dict(self.headers))


class Receiver:
    """Gives `replies` in turn and then `usual`: each a status, or a function of the handler."""

    def __init__(self):
        self.requests, self.replies, self.usual = [], [], 200
        self.arrival = Condition()

    def wait_for(self, count):
        with self.arrival:
            assert self.arrival.wait_for(lambda: len(self.requests) >= count, 30)

    @property
    def bodies(self):
        return [request.json for request in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            return  # The sender was killed halfway, and a real server would drop the request.
        with receiver.arrival:
            receiver.requests.append(Received(self.path, self.headers, body))
            reply = receiver.replies.pop(0) if receiver.replies else receiver.usual
            receiver.arrival.notify_all()
        with suppress(OSError):
            reply(self) if callable(reply) else self.answer(reply)

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(server):
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextmanager
def receiving(tls=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.receiver = receiver = Receiver()
    with serving(server) as receiver.port:
        receiver.url = f"http://127.0.0.1:{receiver.port}/hook"
        yield receiver


class Hook:
    """A registered endpoint."""

    def __init__(self, handin, url, *events, **fields):
        self.agent = handin.agent
        definition = {"url": url, "events": events or ["item.submitted"], **fields}
        self.created = ok(self.agent.post("/v1/webhooks", json=definition))
        self.id, self.secret = self.created["id"], self.created["secret"]
        self.url = f"/v1/webhooks/{self.id}"

    def state(self):
        listed = ok(self.agent.get("/v1/webhooks"))["webhooks"]
        return next(webhook for webhook in listed if webhook["id"] == self.id)

    def log(self, **query):
        return ok(self.agent.get(f"{self.url}/deliveries", params=query))["deliveries"]

    def replay(self, delivery):
        return self.agent.post(f"{self.url}/deliveries/{delivery['id']}/replay")
