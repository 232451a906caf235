"""What a data folder has to do by itself, where AWS has a service for it."""

import errno
import os
import time

import pytest

from chalicelib.adapters.ports import Delete, Expect, Key, NoSuchUpload, Put, Row
from chalicelib.adapters.transfers import URL_SECONDS
from chalicelib.domain.errors import Unavailable
from infra.errors import CannotStart
from infra.local.storage import open_storage


def put(key, body="{}", **more):
    return Put(Row(key, "1", 1, body, **more), Expect.ANYTHING)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("handin.sqlite*"))


def store(files, name="a"):
    handle = files.begin(name)
    files.put_part(name, handle, 1, b"<svg onload='alert(1)'/>")
    files.complete(name, handle)
    return files.sign_download(name, "logo.svg", "image/svg+xml")


@pytest.mark.parametrize("repeats", [1, 2000], ids=["short", "longer than a page"])
@pytest.mark.parametrize("end", [Delete, put], ids=["deleted", "replaced"])
def test_an_ended_secret_leaves_no_trace_on_disk(storage, tmp_path, end, repeats):
    key = Key("p", "password", "secrets")
    storage.rows.commit([put(key, "CIPHERTEXT" * repeats)])
    storage.rows.commit([put(Key("p", "other", "secrets")), put(Key("p", "head"))])
    assert b"CIPHERTEXT" in on_disk(tmp_path)
    storage.rows.commit([end(key)])
    assert b"CIPHERTEXT" not in on_disk(tmp_path)


def test_a_full_database_says_so_and_keeps_what_it_had(storage):
    kept, lost = Key("p", "kept"), Key("p", "lost")
    storage.rows.commit([put(kept)])
    storage.rows._writer.execute("PRAGMA max_page_count = 30")
    with pytest.raises(Unavailable, match="disk is full"):
        storage.rows.commit([Delete(kept), put(lost, "x" * 300_000)])
    assert storage.rows.get([kept, lost]).keys() == {kept}
    storage.rows.commit([put(lost)])


def test_a_part_that_meets_a_full_disk_is_not_half_kept(storage, http, tmp_path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    handle = storage.files.begin("a")
    monkeypatch.setattr("infra.local.files.flush", full)
    reply = http.put(storage.files.sign_part("a", handle, 1, 3), content=b"abc")
    assert (reply.status_code, "disk is full" in reply.json()["message"]) == (503, True)
    assert storage.files.parts("a", handle) == {}
    assert list((tmp_path / "files" / "scratch").iterdir()) == []


def test_a_purge_takes_only_what_has_expired(storage, tmp_path):
    old, young, lasting = (Key("p", sort) for sort in ("old", "young", "lasting"))
    now = int(time.time())
    storage.rows.commit(
        [put(old, expires_at=now - 5), put(young, expires_at=now + 99), put(lasting)]
    )
    abandoned, active = storage.files.begin("abandoned"), storage.files.begin("active")
    os.utime(next((tmp_path / "files" / "uploads").glob("abandoned*")), (0, 0))
    storage.purge()
    assert storage.rows.get([old, young, lasting]).keys() == {young, lasting}
    assert storage.files.parts("active", active) == {}
    with pytest.raises(NoSuchUpload):
        storage.files.parts("abandoned", abandoned)


def test_a_part_must_have_the_size_that_was_signed(storage, http):
    handle = storage.files.begin("a")
    url = storage.files.sign_part("a", handle, 1, 3)
    assert [http.put(url, content=data).status_code for data in (b"ab", b"abcd")] == [403, 403]
    assert http.put(url.replace("size=3", "size=4"), content=b"abcd").status_code == 403
    assert storage.files.parts("a", handle) == {}


def test_a_file_link_serves_one_file_for_a_while(storage, http, monkeypatch):
    url = store(storage.files)
    store(storage.files, "b")
    assert http.get(url.replace("name=a", "name=b")).status_code == 403
    assert http.put(url, content=b"x").status_code == 403
    monkeypatch.setattr("infra.local.signed_urls.URL_SECONDS", -URL_SECONDS)
    assert http.get(store(storage.files, "c")).json()["error"] == "link_expired"
    storage.files.delete("a")
    assert http.get(url).status_code == 404


def test_a_download_cannot_run_on_our_origin(storage, http):
    headers = http.get(store(storage.files)).headers
    assert headers["content-security-policy"] == "sandbox; default-src 'none'"
    assert headers["x-content-type-options"] == "nosniff"


def test_a_name_cannot_lead_out_of_the_folder(storage, tmp_path):
    store(storage.files, "../../escaped")
    assert [path.parent.name for path in tmp_path.rglob("*escaped*")] == ["objects"]


def test_the_key_and_the_database_are_for_their_owner_alone(storage, tmp_path):
    files = [tmp_path / "master.key", *tmp_path.glob("handin.sqlite*")]
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}


def test_a_lost_key_file_is_never_quietly_replaced(storage, tmp_path):
    (tmp_path / "master.key").unlink()
    with pytest.raises(CannotStart, match="Restore it"), open_storage(tmp_path, ""):
        pass
