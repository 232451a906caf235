"""Telling a file's format from its bytes."""

import codecs
import re
from typing import BinaryIO

from chalicelib.domain.checks.formats import CONTENT_TYPES
from chalicelib.domain.checks.reading import OverRation, rationed, read_at

_HEAD = 2**16
_ZIP_DIRECTORY = 2 * 2**20

# These may be text throughout, so they are looked for first.
_DOCUMENTS = {
    "pdf": rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-",
    "eps": rb"%!PS|\xc5\xd0\xd3\xc6",
    "rtf": rb"\{\\rtf",
}
_BINARIES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftyp(?:avi[fs]|m[is]f1(?:....){1,5}avif)",
    "heic": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "m4a": rb"....ftypM4[AB] ",
    "mov": rb"....(?:ftypqt  |moov|mdat|wide)",
    "mp4": rb"....ftyp",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "bmp": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "ico": rb"\0\0\x01\0[^\0]\0",
    "psd": rb"8BPS\0[\x01\x02]",
    "indd": rb"\x06\x06\xed\xf5\xd8\x1d\x46\xe5",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "rar": rb"Rar!\x1a\x07",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "gz": rb"\x1f\x8b\x08",
    "tar": rb".{257}ustar",
    "ttf": rb"(?:\0\x01\0\0|true)\0[^\0]",
    "otf": rb"OTTO\0",
    "woff": rb"wOFF",
    "woff2": rb"wOF2",
    "wav": rb"(?:RIFF|RF64)....WAVE",
    "avi": rb"RIFF....AVI ",
    "flac": rb"fLaC",
    "ogg": rb"OggS",
    "mp3": rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "webm": rb"\x1a\x45\xdf\xa3.{0,60}webm",
    "mkv": rb"\x1a\x45\xdf\xa3",
    "exe": rb"MZ|\x7fELF|\xcf\xfa\xed\xfe",
}
_OFFICE_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(?:!doctype\s+)?(?:[\w.-]+:)?(\w[\w.-]*)", re.IGNORECASE)
_HTML_ROOTS = ("html", "head", "body", "script", "iframe", "meta")


def sniff(content: BinaryIO, size: int, claimed: str) -> str:
    """The format's name. The `claimed` one only picks among those that look alike."""
    head = read_at(content, 0, _HEAD)
    if document := _signed(head, _DOCUMENTS):
        return document
    if not _CONTROL.search(text := _as_text(head)):
        return _kind_of_text(text, claimed)
    found = _signed(head, _BINARIES) or "bin"
    if found == "zip":
        return _kind_of_zip(content, size, head)
    return claimed if found == "ole" and claimed in ("doc", "xls", "ppt") else found


def _signed(head: bytes, signatures: dict[str, bytes]) -> str | None:
    found = (name for name, start in signatures.items() if re.match(start, head, re.DOTALL))
    return next(found, None)


def _as_text(head: bytes) -> str:
    """Good enough to see controls and markup, whichever code page a spreadsheet was saved in."""
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return head.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _kind_of_text(text: str, claimed: str) -> str:
    is_markup = text.lstrip().startswith("<")
    found = _ROOT.search(_COMMENT.sub("", text)) if is_markup else None
    root = found[1].lower() if found else None
    if root == "svg" or (is_markup and not root and claimed == "svg"):
        return "svg"
    if root in _HTML_ROOTS or claimed == "html":
        return "html"
    if claimed in ("csv", "tsv", "md") or (claimed == "json" and text.lstrip()[:1] in "[{"):
        return claimed
    return "xml" if root else "txt"


def _kind_of_zip(content: BinaryIO, size: int, head: bytes) -> str:
    import zipfile

    try:
        names = zipfile.ZipFile(rationed(content, size, _ZIP_DIRECTORY)).namelist()
    except OverRation:
        return "zip"  # no document has that many parts
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return "bin"
    if "[Content_Types].xml" in names:
        folders = (name.partition("/")[0] for name in names)
        return next((_OFFICE_FOLDERS[f] for f in folders if f in _OFFICE_FOLDERS), "zip")
    # OpenDocument and EPUB begin with an uncompressed entry that names their type.
    stated = head[38:200] if names[:1] == ["mimetype"] else b""
    kinds = ("odt", "ods", "odp", "epub")
    return next((kind for kind in kinds if CONTENT_TYPES[kind].encode() in stated), "zip")
