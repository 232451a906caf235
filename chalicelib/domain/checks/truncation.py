"""Noticing that a picture stops short, without decoding it."""

import struct
from typing import BinaryIO

from PIL import Image, TiffImagePlugin

from chalicelib.domain.checks.reading import OverRation, read_at

_BLOCK = 2**16
_END_MARKS = {"png": b"IEND\xaeB`\x82", "jpg": b"\xff\xd9"}


def is_cut_short(name: str, image: Image.Image, content: BinaryIO, size: int) -> bool:
    """`content` stands where Pillow left it: past the header, with its thumbnail's end mark."""
    if name in _END_MARKS:
        return _lacks(_END_MARKS[name], content, content.tell(), size)
    if name == "gif":
        tail = read_at(content, max(size - _BLOCK, 0), _BLOCK)
        return not tail.rstrip(b"\0\r\n ").endswith(b";")
    if name == "bmp":
        return int.from_bytes(read_at(content, 2, 4), "little") > size
    if name == "avif":
        return boxes_overrun(content, size)
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2
        starts = tags.get(TiffImagePlugin.STRIPOFFSETS, ())
        lengths = tags.get(TiffImagePlugin.STRIPBYTECOUNTS, ())
        return any(start + length > size for start, length in zip(starts, lengths, strict=False))
    return False  # the other formats fail to open when they are cut


def boxes_overrun(content: BinaryIO, size: int) -> bool:
    """HEIC and AVIF are a row of boxes, each of which states its length."""
    at = 0
    while at + 16 <= size:
        length, kind, long_length = struct.unpack(">I4sQ", read_at(content, at, 16))
        length = long_length if length == 1 else length
        if length < 8 or not kind.isalnum():  # runs to the end, or is a phone's own trailer
            return False
        at += length
    return at > size


def _lacks(mark: bytes, content: BinaryIO, start: int, size: int) -> bool:
    if mark in read_at(content, max(start, size - _BLOCK), _BLOCK):
        return False
    # Phones append a video or a depth map after the end of the picture.
    try:
        blocks = (read_at(content, at, _BLOCK + len(mark)) for at in range(start, size, _BLOCK))
        return not any(mark in block for block in blocks)
    except OverRation:
        return False
