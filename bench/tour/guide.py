"""Makes the tour's calls, and names each after its route or tool."""

from bench.fixtures import answered
from infra.local.gateway import RESOURCES
from tests.agents.mcp_support import use
from tests.support.story import ok


class Guide:
    def __init__(self, handin, size, measure):
        self.handin, self.size, self.seen = handin, size, set()
        self._measure = measure
        self.admin = handin.key("admin")
        # A key's use is noted once in ten minutes, and KMS is asked once in a process's life.
        self.story()
        ok(self.admin.get("/v1/usage"))

    def story(self, *special, **fields):
        return answered(self.handin, self.size, *special, **fields)

    def call(self, caller, method, path, json=None, variant=""):
        name = f"{method} {RESOURCES.match(path.partition('?')[0])[0]}"
        self.seen.add(name)
        with self._measure(name + (variant and f" ({variant})")):
            reply = caller.request(method, path, json=json)
        assert reply.status_code < 400, f"{name}: {reply.text}"
        return reply.json() if reply.content.startswith(b"{") else None

    def agent(self, *request, **options):
        return self.call(self.handin.agent, *request, **options)

    def owner(self, *request, **options):
        return self.call(self.handin.owner, *request, **options)

    def anyone(self, *request, **options):
        return self.call(self.handin.anonymous, *request, **options)

    def tool(self, name, /, **arguments):
        self.seen.add(name)
        with self._measure(name):
            return use(self.handin.agent, name, **arguments)
