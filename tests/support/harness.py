"""A whole Handin for one test, behind a real HTTP server.

The `handin` fixture runs a test on both back ends; `local` and `aws` run it on one. Each test
has new, empty storage. The clock stands at START until it is moved.

Callers (httpx clients, with paths from the origin: `handin.agent.get("/v1/intakes")`)
    agent                    holds the intakes:write key
    key(scope)               intakes:read, intakes:write, secrets:read (also writes) or admin
    token(scope)             that key itself
    other_account            holds an admin key of a second account
    owner, member            signed in, and sending our Origin; login(role) has the password
    anonymous                no credential; also fetches signed URLs
    portal(url_or_token)     a client's link
    client(token, **headers) any other

Short cuts
    create(items, **fields)              the reply of POST /v1/intakes, as a dict
    upload(portal, key, filename, data)  the response of `complete`, or of the step that refused

Time and jobs. No job runs until one of these is called, unless the test is marked `live_jobs`.
    run_jobs()                           all that is due now
    advance(days=2), move_to(iso)        each job at its own time; both take `outage=True`
    mail(to=None)                        runs due jobs, then lists `Received` mail, oldest first
    now

Insides
    runtime, account_id, base_url, backend, folder
    with swap(keys=Failing(...)):        replaces ports or `settings`; see faults.py
    with aws_calls() as calls:           e.g. ["dynamodb.Query"]; jobs' calls are left out
"""

import ssl
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from threading import current_thread

import httpx

from chalicelib.adapters.aws.clients import client as aws_client
from infra.local.runner import JobRunner
from infra.local.server import bind
from infra.sandbox import accounts
from infra.sandbox.backends import on_moto, on_this_machine
from infra.sandbox.instance import Sandbox
from tests.support.held_jobs import HeldJobs
from tests.support.mail import Received

START = datetime(2027, 1, 4, 10, tzinfo=UTC)  # a Monday, in working hours in London and Prague
CLIENT = {"email": "eva@client.example", "name": "Eva Vzorová"}
ITEMS = [{"key": "tagline", "type": "text", "label": "Tagline"}]

# All is plain HTTP, and loading the certificate store for each client would dwarf most tests.
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@contextmanager
def running(folder, moto=None, live_jobs=False, start=START, held_by=HeldJobs):
    sandbox = Sandbox(folder, start, JobRunner if live_jobs else held_by)
    with ExitStack() as stack:
        listener = stack.enter_context(bind("127.0.0.1", 0))
        if moto:
            stack.enter_context(on_moto(sandbox, listener, moto))
        else:
            stack.enter_context(on_this_machine(sandbox, listener, folder))
        yield Handin(sandbox, "moto" if moto else "local", folder, stack)


class Handin:
    def __init__(self, sandbox, backend, folder, cleanup):
        self.sandbox, self.backend, self.folder = sandbox, backend, folder
        self.base_url = self.runtime.settings.base_url
        self.account_id = accounts.open_account(self.runtime)
        self._cleanup = cleanup
        self._tokens, self._logins = {}, {}

    @property
    def runtime(self):
        return self.sandbox.runtime

    @property
    def now(self):
        return self.runtime.now()

    def client(self, token=None, **headers):
        if token:
            headers["Authorization"] = f"Bearer {token}"
        client = httpx.Client(
            base_url=self.base_url,
            headers=headers,
            verify=NO_CERTIFICATES,
            trust_env=False,
            timeout=60,
        )
        return self._cleanup.enter_context(client)

    def token(self, scope="intakes:write"):
        if scope not in self._tokens:
            self._tokens[scope] = accounts.issue_key(self.runtime, self.account_id, scope)
        return self._tokens[scope]

    def key(self, scope):
        return self.client(self.token(scope))

    def portal(self, url_or_token):
        return self.client(url_or_token.rpartition("#")[2])

    def login(self, role):
        if role not in self._logins:
            self._logins[role] = accounts.add_person(self.runtime, self.account_id, role)
        return self._logins[role]

    def sign_in(self, role):
        login, client = self.login(role), self.client(Origin=self.base_url)
        reply = client.post("/v1/session", json={"email": login.email, "password": login.password})
        assert reply.is_success, reply.text
        return client

    @cached_property
    def agent(self):
        return self.key("intakes:write")

    @cached_property
    def other_account(self):
        return self.client(accounts.open_other_account(self.runtime))

    @cached_property
    def owner(self):
        return self.sign_in("owner")

    @cached_property
    def member(self):
        return self.sign_in("member")

    @cached_property
    def anonymous(self):
        return self.client()

    def create(self, items=ITEMS, **fields):
        definition = {"project_name": "Bistro website", "client": CLIENT, "items": items, **fields}
        reply = self.agent.post("/v1/intakes", json=definition)
        assert reply.status_code == 201, reply.text
        return reply.json()

    def upload(self, portal, key, filename, data):
        uploads = f"/v1/portal/items/{key}/uploads"
        begun = portal.post(uploads, json={"filename": filename, "size": len(data)})
        if not begun.is_success:
            return begun
        upload = begun.json()
        for index, part in enumerate(upload["parts"]):
            start = index * upload["part_size"]
            content = data[start : start + upload["part_size"]]
            self.anonymous.put(part["url"], content=content).raise_for_status()
        return portal.post(f"{uploads}/{upload['upload_id']}/complete")

    def run_jobs(self):
        self.sandbox.move()

    def move_to(self, moment, outage=False):
        self.sandbox.move(datetime.fromisoformat(str(moment)), outage)

    def advance(self, outage=False, **duration):
        self.move_to(self.now + timedelta(**duration), outage)

    def mail(self, to=None):
        self.run_jobs()
        return [Received(kept) for kept in self.sandbox.mailbox.messages() if to in (None, kept.to)]

    @contextmanager
    def swap(self, **ports):
        before = self.runtime
        self.sandbox.runtime = replace(before, **ports)
        try:
            yield
        finally:
            self.sandbox.runtime = before

    @contextmanager
    def aws_calls(self):
        calls = []

        def record(model, **_):
            if current_thread().name.startswith("waitress"):
                calls.append(f"{model.service_model.service_name}.{model.name}")

        with ExitStack() as stack:
            for service in ("dynamodb", "kms", "s3", "sesv2", "sqs"):
                hooks = aws_client(service).meta.events
                hooks.register("before-call", record)
                stack.callback(hooks.unregister, "before-call", record)
            yield calls
