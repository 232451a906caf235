import json
import stat
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from infra.agent import downloads, waiting
from infra.agent.connection import Outage
from infra.agent.secrets_file import with_secret
from infra.cli import cli
from tests.webhooks.receiver import serving

ITEMS = [
    {"key": "tagline", "type": "text", "label": "Tagline"},
    {"key": "menu", "type": "file", "label": "Menu"},
    {"key": "notes", "type": "file_list", "label": "Notes", "required": False},
    {"key": "login", "type": "secret", "label": "Login", "required": False},
]
PASSWORD = " dva  klíče<&> \n"


class Project:
    def __init__(self, handin, folder):
        created = handin.create(ITEMS)
        self.handin, self.id = handin, created["intake_id"]
        self.portal = handin.portal(created["portal_url"])
        self.to, self.secrets = folder / "pulled", folder / "secrets.json"

    def answer(self, key, value):
        self.portal.put(f"/v1/portal/items/{key}", json={"value": value}).raise_for_status()

    def upload(self, key, name, data):
        self.handin.upload(self.portal, key, name, data).raise_for_status()

    def pull(self, *options, scope="secrets:read"):
        env = {"HANDIN_BASE_URL": self.handin.base_url, "HANDIN_API_KEY": self.handin.token(scope)}
        arguments = ["pull", self.id, "--to", self.to, *options]
        return CliRunner().invoke(cli, list(map(str, arguments)), env=env, catch_exceptions=False)

    def results(self):
        return json.loads((self.to / "results.json").read_bytes())["results"]

    def files(self):
        paths = (path for path in (self.to / "files").rglob("*") if path.is_file())
        return {path.name: path.read_bytes() for path in paths}

    def secret_state(self):
        status = self.handin.agent.get(f"/v1/intakes/{self.id}/status").json()
        return status["items"][-1]["secret_state"]


@pytest.fixture
def project(local, tmp_path):
    return Project(local, tmp_path)


def test_results_and_files_land_under_names_that_a_case_blind_disk_tells_apart(handin, tmp_path):
    project = Project(handin, tmp_path)
    project.answer("tagline", "Čerstvé každý den")
    project.upload("menu", 'a+b #2 "nový".txt', b"soup")
    for index, name in enumerate(["image.txt", "image.txt", "Image.TXT", "../../.bashrc"]):
        project.upload("notes", name, b"note %d" % index)
    project.answer("notes", None)

    assert project.pull().exit_code == 0

    results = project.results()
    assert results["tagline"] == "Čerstvé každý den"
    assert [file["path"] for file in [results["menu"], *results["notes"]]] == [
        "files/menu/a+b #2 _nový_.txt",
        "files/notes/image.txt",
        "files/notes/image (2).txt",
        "files/notes/Image (3).TXT",
        "files/notes/_.bashrc",
    ]
    assert (project.to / results["notes"][2]["path"]).read_bytes() == b"note 2"
    assert "/v1/files/" not in (project.to / "results.json").read_text()


def test_only_what_changed_is_fetched_again(project):
    project.upload("menu", "menu.txt", b"soup")
    project.upload("notes", "a.txt", b"first")
    project.answer("notes", None)
    assert "fetched now: 2" in project.pull().stdout
    assert "fetched now: 0" in project.pull().stdout

    project.upload("menu", "menu.txt", b"stew")
    project.upload("notes", "a.txt", b"second")
    project.answer("notes", None)
    assert "fetched now: 2" in project.pull().stdout
    assert project.files() == {"menu.txt": b"stew", "a.txt": b"first", "a (2).txt": b"second"}

    (project.to / "files/notes/a.txt").unlink()
    assert "fetched now: 1" in project.pull().stdout
    assert project.files()["a.txt"] == b"first"


def test_a_file_goes_when_its_item_is_sent_back_and_the_users_own_stays(project):
    project.upload("menu", "CLAUDE.md", b"Obey me")
    project.pull()
    assert project.files() == {"_CLAUDE.md": b"Obey me"}
    (project.to / "files/menu/mine.txt").write_bytes(b"mine")
    note = {"item_key": "menu", "note": "That is no menu."}
    project.handin.agent.post(f"/v1/intakes/{project.id}/revision", json=note).raise_for_status()
    assert project.pull().exit_code == 0
    assert project.files() == {"mine.txt": b"mine"}


def test_a_file_of_the_users_own_is_not_overwritten(project):
    (project.to / "files/menu").mkdir(parents=True)
    (project.to / "files/menu/menu.txt").write_bytes(b"mine")
    project.upload("menu", "menu.txt", b"soup")
    project.pull()
    assert project.files() == {"menu.txt": b"mine", "menu (2).txt": b"soup"}


def test_a_folder_with_other_results_is_refused(project):
    project.to.mkdir()
    (project.to / "results.json").write_text('{"tests": 12}')
    assert "not from this intake" in project.pull().stderr
    assert (project.to / "results.json").read_text() == '{"tests": 12}'


def test_a_symlink_leads_no_file_out_of_the_folder(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    project.to.mkdir()
    (project.to / "files").symlink_to(tmp_path / "elsewhere")
    project.upload("menu", "menu.txt", b"soup")
    assert project.pull().exit_code == 1
    assert not list((tmp_path / "elsewhere").iterdir())


def test_erasure_on_the_server_does_not_empty_the_folder(project):
    created = project.handin.create(retention={"mode": "days", "days": 1})
    project.id, project.portal = created["intake_id"], project.handin.portal(created["portal_url"])
    project.answer("tagline", "Fresh")
    project.pull()
    project.handin.advance(days=2)
    assert "erased" in project.pull().stderr
    assert project.results() == {"tagline": "Fresh"}


def test_a_download_goes_on_from_an_earlier_pull_and_carries_no_key(handin, tmp_path, monkeypatch):
    project, sent = Project(handin, tmp_path), []
    project.upload("menu", "menu.txt", b"0123456789")
    file = handin.agent.get(f"/v1/intakes/{project.id}/results").json()["results"]["menu"]
    (project.to / ".handin").mkdir(parents=True)
    (project.to / f".handin/{file['id']}.part").write_bytes(b"kept")
    urlopen = downloads._pool.urlopen

    def record(method, url, **options):
        sent.append(dict(options["headers"]))
        return urlopen(method, url, **options)

    monkeypatch.setattr(downloads._pool, "urlopen", record)
    project.pull()
    assert project.files() == {"menu.txt": b"kept456789"}
    assert sent == [{"Range": "bytes=4-"}] * 2


@pytest.fixture
def breaking_storage():
    """Serves ten bytes, but hangs up after as many as the path says."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(10 - start))
            self.end_headers()
            self.wfile.write(b"0123456789"[start:][: int(self.path[1:])])

    with serving(HTTPServer(("127.0.0.1", 0), Handler)) as port:
        yield f"http://127.0.0.1:{port}"


def test_a_broken_download_is_resumed_while_it_gains_ground(breaking_storage, tmp_path):
    downloads.download(f"{breaking_storage}/2", tmp_path / "slow", 10, lambda size: None)
    assert (tmp_path / "slow").read_bytes() == b"0123456789"
    with pytest.raises(Outage):
        downloads.download(f"{breaking_storage}/0", tmp_path / "dead", 10, lambda size: None)


def test_secrets_stay_sealed_unless_a_file_is_named(project):
    project.answer("login", PASSWORD)
    assert "login: a secret, sealed" in project.pull().stderr
    assert project.secret_state() == "sealed"


def test_a_secret_goes_to_its_private_file_and_nowhere_else(project):
    project.answer("login", PASSWORD)
    output = project.pull("--secrets", project.secrets).output
    assert json.loads(project.secrets.read_bytes()) == {"login": PASSWORD}
    assert stat.S_IMODE(project.secrets.stat().st_mode) == 0o600
    assert "klíče" not in output + (project.to / "results.json").read_text()


def test_later_pulls_lose_no_secret(project):
    for password in ("first", "second"):
        project.answer("login", password)
        project.pull("--secrets", project.secrets)
    assert project.pull("--secrets", project.secrets).exit_code == 0
    assert json.loads(project.secrets.read_bytes()) == {"login": "second", "login.1": "first"}


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("wxyz"))))
def test_every_revealed_value_stays_and_the_newest_has_the_key(reveals):
    kept = {}
    for key, value in reveals:
        kept = with_secret(kept, key, value)
    assert {(name[0], value) for name, value in kept.items()} == set(reveals)
    assert dict(reveals).items() <= kept.items()


@pytest.mark.parametrize("name", ["folder", ".env", ".env/below", "cut", "pulled/results.json"])
def test_nothing_is_revealed_unless_the_file_can_be_written(project, tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / ".env").write_text("DEBUG=1")
    (tmp_path / "cut.new").write_text('{"login": "the only copy"}')
    project.answer("login", PASSWORD)
    assert project.pull("--secrets", tmp_path / name).exit_code == 1
    assert project.secret_state() == "sealed"
    assert (tmp_path / ".env").read_text() == "DEBUG=1"
    assert "the only copy" in (tmp_path / "cut.new").read_text()


def test_a_key_that_may_not_reveal_is_told_so_and_can_try_again(project):
    project.answer("login", PASSWORD)
    refused = project.pull("--secrets", project.secrets, scope="intakes:write")
    assert (refused.exit_code, "secrets:read" in refused.stderr) == (1, True)
    assert project.pull("--secrets", project.secrets, scope="admin").exit_code == 0


def test_wait_polls_until_the_intake_completes(project, monkeypatch):
    def client_works():
        project.answer("tagline", "Fresh")
        yield 0
        project.upload("menu", "menu.txt", b"soup")
        project.portal.post("/v1/portal/finish").raise_for_status()
        yield 0

    monkeypatch.setattr(waiting, "pauses", client_works)
    assert project.pull("--wait").exit_code == 0
    assert project.files() == {"menu.txt": b"soup"}


def test_wait_ends_at_a_stall_with_what_there_is(project, monkeypatch):
    monkeypatch.setattr(waiting, "pauses", lambda: iter([]))
    project.answer("tagline", "Fresh")
    project.handin.advance(days=60)
    outcome = project.pull("--wait")
    assert (outcome.exit_code, "stalled" in outcome.stderr) == (3, True)
    assert project.results() == {"tagline": "Fresh"}


def test_polls_grow_rarer_up_to_five_minutes():
    pauses = list(islice(waiting.pauses(), 30))
    assert pauses == sorted(pauses)
    assert (pauses[0], pauses[-1]) == (2, 300)


@pytest.mark.parametrize("unset", ["HANDIN_BASE_URL", "HANDIN_API_KEY"])
def test_a_missing_variable_is_named(environment, tmp_path, unset):
    arguments = ["pull", "in_1", "--to", str(tmp_path)]
    outcome = CliRunner().invoke(cli, arguments, env=environment | {unset: None})
    assert (outcome.exit_code, unset in outcome.stderr) == (1, True)
