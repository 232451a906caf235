import base64
import json
import shutil
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest

from infra.local import backups
from infra.local.installation import install
from tests import samples
from tests.deploy.commands import handin_says
from tests.support.harness import running
from tests.support.story import MENU, SECRET, TEXT, Story, ok, refusal


@pytest.fixture
def story(local):
    install(local.runtime, local.folder)
    story = Story(local, TEXT, MENU, SECRET, SECRET | {"key": "ftp"})
    story.submit("tagline", "Good coffee")
    ok(story.upload("menu", "menu.pdf", samples.pdf()))
    story.submit("hosting", "hunter2")
    story.submit("ftp", "hunter3")
    return story


def back_up(story, folder):
    handin_says("backup", folder, "--data", story.handin.folder)
    return folder


def ciphertexts(folder):
    with closing(sqlite3.connect(folder / "handin.sqlite")) as database:
        return [json.loads(body) for (body,) in database.execute("SELECT body FROM secret_rows")]


def test_a_restore_brings_back_all_but_the_sealed_secrets(story, tmp_path):
    reader = story.handin.token("secrets:read")
    ok(story.handin.client(reader).post(f"{story.url}/items/ftp/reveal"))
    handin_says("restore", back_up(story, tmp_path / "backup"), "--data", tmp_path / "data")

    with running(tmp_path / "data") as restored:
        agent = restored.client(reader)
        events = ok(agent.get(f"{story.url}/events"))["events"]
        assert [e["item_key"] for e in events if e["event"] == "secret.lost"] == ["hosting"]
        results = ok(agent.get(f"{story.url}/results"))["results"]
        assert results["tagline"] == "Good coffee"
        assert agent.get(results["menu"]["url"], follow_redirects=True).content == samples.pdf()
        assert refusal(agent.post(f"{story.url}/items/hosting/reveal")) == (409, "secret_lost")
        assert refusal(agent.post(f"{story.url}/items/ftp/reveal")) == (409, "already_revealed")

        ok(story.revise("hosting", "Once more, please.", by=agent))
        portal = restored.portal(story.created["portal_url"])
        ok(portal.put("/v1/portal/items/hosting", json={"value": "hunter4"}))
        assert ok(agent.post(f"{story.url}/items/hosting/reveal"))["value"] == "hunter4"


def test_no_byte_of_a_backup_is_ciphertext(story, tmp_path):
    boxes = ciphertexts(story.handin.folder)
    backup = back_up(story, tmp_path / "backup")
    everything = b"".join(path.read_bytes() for path in backup.rglob("*") if path.is_file())
    assert len(boxes) == 2
    for box in boxes:
        assert box[-40:].encode() not in everything
        assert base64.b64decode(box)[-30:] not in everything
    assert backup.stat().st_mode & 0o077 == 0


def test_a_file_deleted_during_a_backup_leaves_it_consistent(story, tmp_path, monkeypatch):
    copy_rows, deleted = backups._copy_rows, []

    def copy_then_delete(*folders):
        names = copy_rows(*folders)
        if not deleted:
            deleted.append(ok(story.handin.key("admin").delete(story.url)))
            story.handin.run_jobs()
        return names

    monkeypatch.setattr(backups, "_copy_rows", copy_then_delete)
    backup = back_up(story, tmp_path / "backup")
    assert not list((backup / "files" / "objects").iterdir())
    assert b"Good coffee" not in (backup / "handin.sqlite").read_bytes()


def test_an_interrupted_backup_fails_and_leaves_nothing(story, tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "_copy_object", Mock(side_effect=KeyboardInterrupt))
    handin_says("backup", tmp_path / "backup", "--data", story.handin.folder, exit_code=130)
    assert not list(tmp_path.iterdir())


def test_a_folder_with_no_server_is_backed_up_too(story, tmp_path):
    handin_says("restore", back_up(story, tmp_path / "first"), "--data", tmp_path / "stopped")
    handin_says("backup", tmp_path / "second", "--data", tmp_path / "stopped")
    assert b"Good coffee" in (tmp_path / "second" / "handin.sqlite").read_bytes()


def test_neither_command_overwrites(story, tmp_path):
    backup, data = back_up(story, tmp_path / "backup"), story.handin.folder
    assert "not empty" in handin_says("backup", backup, "--data", data, exit_code=1)
    assert "not empty" in handin_says("restore", backup, "--data", data, exit_code=1)
    assert story.item("hosting")["status"] == "submitted"


def test_what_is_no_backup_is_refused(story, tmp_path):
    new = tmp_path / "new"
    assert "holds no Handin" in handin_says("backup", new, "--data", tmp_path, exit_code=1)
    assert "not a folder that" in handin_says("restore", tmp_path, "--data", new, exit_code=1)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"cut"), lambda p: p.unlink()])
def test_a_damaged_backup_leaves_no_half_restore(story, tmp_path, damage):
    backup = back_up(story, tmp_path / "backup")
    damage(backup / "handin.sqlite")
    handin_says("restore", backup, "--data", tmp_path / "data", exit_code=1)
    shutil.rmtree(backup)
    assert not list(tmp_path.iterdir())
