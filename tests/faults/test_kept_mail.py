from tests.faults.machine import ITEMS, Machine
from tests.support.processes import eventually
from tests.support.story import TEXT


def test_kept_mail_goes_with_its_intake(tmp_path):
    def kept():
        return machine.http.get("/v1/mailbox").json()["messages"]

    with Machine(tmp_path).running() as machine:
        (url, token), (other, _) = machine.create(TEXT), machine.create(TEXT)
        eventually(lambda: len(kept()) == 2)
        machine.call("PUT", f"{ITEMS}/tagline", {"value": "Hello"}, token)
        eventually(lambda: len(kept()) == 3)  # the owner is told too
        machine.call("DELETE", url)
        eventually(lambda: len(kept()) == 1)
        assert other.rpartition("/")[2] in kept()[0]["text"]
