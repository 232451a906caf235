"""The contract of the files port, on a folder and S3."""

import random
from urllib.parse import unquote

import pytest

from chalicelib.adapters.ports import NoSuchUpload

NAME = "account/intake/file"
PART = 5 * 2**20


@pytest.fixture
def files(ports):
    return ports.files


def store(files, name, data=b"0123456789"):
    handle = files.begin(name)
    files.put_part(name, handle, 1, data)
    files.complete(name, handle)
    return handle


def test_parts_arrive_in_any_order_and_read_as_one_file(files, http):
    data = random.Random(1).randbytes(PART + 100)
    handle = files.begin(NAME)
    http.put(files.sign_part(NAME, handle, 2, 100), content=data[PART:]).raise_for_status()
    assert (files.parts(NAME, handle), files.size(NAME)) == ({2: 100}, None)
    http.put(files.sign_part(NAME, handle, 1, PART), content=data[:PART]).raise_for_status()
    files.complete(NAME, handle)
    assert files.size(NAME) == len(data)
    assert files.read(NAME, PART - 5, 10) == data[PART - 5 : PART + 5]
    assert http.get(files.sign_download(NAME, "a.bin", "application/octet-stream")).content == data


def test_reading_stops_at_the_end(files):
    store(files, NAME)
    assert files.read(NAME, 7, 100) == b"789"
    assert files.read(NAME, 10, 5) == files.read(NAME, 3, 0) == b""


@pytest.mark.parametrize("filename", ["Ceník – léto (1).pdf", 'a+b #2 "nový".png', "a\r\nb;c\\"])
def test_a_download_is_an_attachment_under_its_own_name(files, http, filename):
    store(files, NAME)
    reply = http.get(files.sign_download(NAME, filename, "image/svg+xml"))
    kind, *_, exact = reply.headers["content-disposition"].split("; ")
    assert (kind, unquote(exact)) == ("attachment", f"filename*=UTF-8''{filename}")
    assert reply.headers["content-type"].startswith("image/svg+xml")


def test_a_download_can_resume(files, http):
    store(files, NAME)
    reply = http.get(files.sign_download(NAME, "a", "text/plain"), headers={"Range": "bytes=6-"})
    assert (reply.status_code, reply.content) == (206, b"6789")


def test_a_completed_file_cannot_be_replaced(files, http):
    handle, rival = files.begin(NAME), files.begin(NAME)
    url = files.sign_part(NAME, handle, 1, 4)
    http.put(url, content=b"good")
    files.complete(NAME, handle)
    assert not http.put(url, content=b"evil").is_success
    files.put_part(NAME, rival, 1, b"evil")
    with pytest.raises(NoSuchUpload):
        files.complete(NAME, rival)
    assert files.read(NAME, 0, 4) == b"good"


def test_a_completed_or_aborted_upload_is_gone(files):
    aborted = files.begin("other")
    files.abort("other", aborted)
    for name, handle in [(NAME, store(files, NAME)), ("other", aborted)]:
        files.abort(name, handle)
        for use in (files.parts, files.complete):
            with pytest.raises(NoSuchUpload):
                use(name, handle)
    assert files.size(NAME) == 10


def test_deleting_takes_files_and_uploads_under_the_prefix_alone(files):
    store(files, "a/1/x")
    store(files, "a/10/x")
    doomed, spared = files.begin("a/1/y"), files.begin("a/10/y")
    files.delete("a/1/")
    files.delete("nothing/")
    assert (files.size("a/1/x"), files.size("a/10/x")) == (None, 10)
    assert files.parts("a/10/y", spared) == {}
    with pytest.raises(NoSuchUpload):
        files.parts("a/1/y", doomed)
