import gzip
import io
import random
import wave

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from chalicelib.domain.checks.files import check_announced, check_file, fit_faults
from chalicelib.domain.errors import Invalid, Unavailable
from tests import samples
from tests.checks.items import item, stored, turned_down

DOCX = samples.archive({"[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>"})
XLSX = samples.archive({"xl/workbook.xml": "<workbook/>", "[Content_Types].xml": "<Types/>"})
ODT = samples.archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""})
RASTERS = ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "TIFF", "BMP", "ICO"]


def silence():
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(80))
    return buffer.getvalue()


def noisy(kind):
    noise = Image.frombytes("RGB", (64, 64), random.Random(1).randbytes(3 * 64 * 64))
    return samples.saved(noise, kind)


class Padded(io.RawIOBase):
    """A long file that counts what is read of it: `start`, then zeros."""

    def __init__(self, start, fails_at=None):
        self.start, self.fails_at, self.at, self.served = start, fails_at, 0, 0

    def seek(self, offset, whence=0):
        self.at = offset
        return offset

    def tell(self):
        return self.at

    def read(self, size):
        if self.fails_at and self.served >= self.fails_at:
            raise TimeoutError
        self.served += size
        self.at += size
        return self.start[self.at - size : self.at].ljust(size, b"\0")


@pytest.mark.parametrize(
    ("asked", "filename", "content", "content_type"),
    [
        ("jpg", "photo.JPEG", samples.jpeg(), "image/jpeg"),
        (".JPEG", "photo.png", samples.jpeg(), "image/jpeg"),
        ("image/*", "noname", samples.png(), "image/png"),
        ("heif", "IMG_0007.HEIC", samples.heic(), "image/heic"),
        ("ai", "logo.ai", samples.ai(), "application/pdf"),
        ("ai", "old.AI", samples.eps(), "application/postscript"),
        ("eps", "logo.eps", samples.eps(), "application/postscript"),
        ("psd", "a.psd", samples.psd(), "image/vnd.adobe.photoshop"),
        ("image/x-icon", "favicon.ico", samples.ico(), "image/vnd.microsoft.icon"),
        ("docx", "a.zip", DOCX, "wordprocessingml.document"),
        ("xlsx", "a", XLSX, "spreadsheetml.sheet"),
        ("odt", "a", ODT, "opendocument.text"),
        ("zip", "a.zip", samples.archive({"word/a.docx": DOCX}), "application/zip"),
        ("xls", "a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), "ms-excel"),
        ("csv", "a.CSV", "BMW;žluťoučký\r\n".encode("cp1250"), "text/csv"),
        ("csv", "a.csv", "a\tb".encode("utf-16"), "text/csv"),
        ("txt", "a.txt", b"ID3 is how %PDF- is not spelled", "text/plain"),
        ("json", "a.json", b' {"a": 1}', "application/json"),
        ("audio/*", "a", silence(), "audio/wav"),
        ("mov", "a", b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "video/quicktime"),
        ("woff2", "a", b"wOF2\0\x01\0\0", "font/woff2"),
        ("tgz", "a.tar.gz", gzip.compress(b"a", mtime=0), "application/gzip"),
        ("isdoc", "a.isdoc", b"<?xml version='1.0'?><Invoice/>", "application/xml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_known_by_its_bytes(asked, filename, content, content_type):
    file = stored(item("file", formats=(asked,)), content, filename)
    assert file.content_type.endswith(content_type)
    assert (file.filename, file.size) == (filename, len(content))


@pytest.mark.parametrize(
    ("asked", "content"),
    [
        ("png", samples.jpeg()),
        ("pdf", b"not really"),
        ("ai", samples.png()),
        ("docx", XLSX),
        ("docx", DOCX[:-30]),
        ("csv", XLSX),
        ("dwg", b"MZ\x90\0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_renaming_a_file_does_not_make_it_fit(asked, content):
    reason = turned_down(item("file", formats=(asked,)), content, f"a.{asked}")
    assert f"one of these: {asked.upper()}." in reason


def test_an_image_is_a_picture_unless_it_names_other_formats():
    assert "PNG" in turned_down(item("image"), samples.pdf())
    assert stored(item("image", formats=("png", "pdf"), min_width=999), samples.pdf())


@pytest.mark.parametrize("filename", ["IMG_0007.HEIC", "foto.jpg"])
def test_heic_is_measured_where_allowed_and_explained_where_not(filename):
    file = stored(item("image", min_width=1000), samples.heic(), filename)
    assert (file.content_type, file.width, file.height) == ("image/heic", 1200, 900)
    assert "iPhone" in turned_down(item("image", formats=("jpg",)), samples.heic(), filename)


def test_size_is_judged_before_the_upload():
    check_announced(item("image", formats=("png",)), "wrong.exe", 500 * 2**20)
    check_announced(item("file", max_bytes=5 * 2**30), "film.mov", 5 * 2**30)
    for definition, size, reason in [
        (item("file"), 0, "“a.pdf” is empty"),
        (item("file"), 500 * 2**20 + 1, "at most 500 MB"),
        (item("file", max_bytes=2_500_000), 2_500_001, "at most 2500 kB"),
    ]:
        with pytest.raises(Invalid, match=reason):
            check_announced(definition, "a.pdf", size)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_photo_is_measured_the_way_it_is_shown(kind):
    file = stored(item("image", min_width=100), samples.picture(kind, 90, 120, orientation=6))
    assert (file.width, file.height) == (120, 90)


def test_a_turned_heic_is_turned_only_once():
    file = stored(item("image"), samples.turned_heic())
    assert (file.width, file.height) == (128, 96)


def test_broken_exif_does_not_cost_a_photo():
    assert stored(item("image"), samples.picture("JPEG", exif=b"Exif\0\0rubbish")).width == 64


def test_everything_wrong_with_a_picture_is_said_at_once():
    wanted = item("image", min_width=100, max_height=40, transparent_background=True)
    reason = turned_down(wanted, samples.png(64, 48))
    for part in ("64 px wide", "at least 100", "48 px high", "at most 40", "solid background"):
        assert part in reason


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP", "AVIF", "TIFF", "ICO"])
def test_transparency_means_see_through_pixels_not_an_alpha_channel(kind):
    logo = item("image", transparent_background=True)
    assert stored(logo, samples.picture(kind, transparent=True)).transparent
    opaque = samples.saved(Image.new("RGBA", (32, 32), "white"), kind)
    assert "solid background" in turned_down(logo, opaque)


def test_a_transparent_colour_counts_only_where_it_is_used():
    logo, white = item("image", transparent_background=True), Image.new("RGB", (8, 8), "white")
    assert stored(logo, samples.saved(white, "PNG", transparency=(255, 255, 255)))
    assert turned_down(logo, samples.saved(white, "PNG", transparency=(0, 0, 0)))


@pytest.mark.parametrize("kind", [*RASTERS, "HEIC"])
def test_a_picture_that_stops_short_is_refused(kind):
    whole = samples.heic() if kind == "HEIC" else noisy(kind)
    assert stored(item("image"), whole).width
    assert "damaged or incomplete" in turned_down(item("image"), whole[: len(whole) * 4 // 5])


def test_a_thumbnail_does_not_hide_that_a_photo_stops_short():
    noise = Image.open(io.BytesIO(noisy("PNG")))
    photo = samples.saved(noise, "JPEG", comment=samples.jpeg())
    assert "damaged" in turned_down(item("image"), photo[:-500])


def test_a_motion_photo_may_go_on_after_its_picture():
    assert stored(item("image"), samples.jpeg() + b"\0\0\0\x18ftypmp42" + bytes(300_000)).width


@pytest.mark.parametrize("size", ['viewBox="0 0 10 10"', 'width="40mm" height="10mm"'])
def test_pixel_limits_do_not_bind_a_vector(size):
    logo = item("image", min_width=512, transparent_background=True)
    file = stored(logo, samples.svg(attributes=size))
    assert (file.content_type, file.width, file.active_content) == ("image/svg+xml", None, False)


@pytest.mark.parametrize(
    "content",
    [
        samples.scripted_svg(),
        samples.scripted_svg().decode().encode("utf-16"),
        samples.svg('<s:script xmlns:s="http://www.w3.org/2000/svg"/>'),
        samples.svg(attributes='onload="go()"'),
        samples.svg('<a href=" Java&#10;Script:go()"/>'),
        samples.svg('<animate attributeName="href" values="#a;javascript:go()"/>'),
        samples.svg('<set attributeName="onclick" to="go()"/>'),
        samples.svg('<foreignObject><iframe srcdoc="x"/></foreignObject>'),
        b"<!-- hello --><!DOCTYPE html><p>A page",
    ],
)
def test_a_script_is_reported_whatever_the_file_is_called(content):
    assert stored(item("file"), content, "logo.png").active_content


def test_an_illustrator_export_is_accepted_as_harmless():
    assert not stored(item("image", formats=("svg",)), samples.illustrator_svg()).active_content


@pytest.mark.parametrize(
    "declaration",
    [
        '<!ENTITY a "text">',
        '<!ENTITY ns_a "x"><!ENTITY ns_b "&ns_a;&ns_a;">',
        '<!ENTITY ns_a "&#60;script/>">',
        '<!ENTITY ns_a SYSTEM "other.xml">',
        '<!ENTITY % ns_a "x">',
        '<!ATTLIST svg onload CDATA "go()">',
    ],
)
def test_xml_entities_are_refused(declaration):
    drawing = samples.svg(prolog=f"<!DOCTYPE svg [{declaration}]>")
    assert "XML entities" in turned_down(item("image"), drawing)


def test_a_broken_drawing_is_refused():
    assert "damaged" in turned_down(item("image"), samples.svg()[:-3])


def test_a_stored_file_is_judged_again_without_its_bytes():
    file = stored(item("file"), samples.png(transparent=True), "a.png")
    assert fit_faults(item("image", min_width=64, transparent_background=True), file) == []
    assert len(fit_faults(item("image", formats=("svg",), min_width=65, max_bytes=9), file)) == 3
    assert (
        fit_faults(item("file", formats=("ai",)), stored(item("file"), samples.ai(), "a.ai")) == []
    )


@pytest.mark.parametrize(
    "start",
    [
        samples.pdf(),
        samples.jpeg(),
        samples.psd(),
        samples.heic(),
        b"PK\x03\x04",
        b"\0\0\0\x18ftyp",
    ],
    ids=["pdf", "jpeg", "psd", "heic", "zip", "mp4"],
)
def test_little_is_read_of_a_huge_file(start):
    content, size = Padded(start), 5 * 2**30
    assert check_file(item("file", max_bytes=size), "f1", "big", content, size).size == size
    assert content.served < 300_000


def test_a_storage_failure_is_not_blamed_on_the_file():
    with pytest.raises(Unavailable):
        check_file(item("image"), "f1", "a.png", Padded(samples.png(), fails_at=1), 1000)


SOUND_FILES = [*map(noisy, RASTERS), samples.heic(), samples.illustrator_svg(), samples.psd(), DOCX]


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.integers(0, len(SOUND_FILES) - 1), st.integers(0, 330), st.binary(min_size=1, max_size=4))
def test_a_corrupted_file_gets_a_verdict_and_never_a_crash(which, at, junk):
    sound = SOUND_FILES[which]
    content = sound[:at] + junk + sound[at + len(junk) :]
    try:
        assert stored(item("file"), content).size == len(content)
    except Invalid:
        assert turned_down(item("file"), content)
