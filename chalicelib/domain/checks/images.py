"""Measuring a picture. It is decoded only when that is both needed and cheap."""

import struct
import warnings
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, IcoImagePlugin, Image

from chalicelib.domain import limits
from chalicelib.domain.checks.reading import OverRation, rationed, read_at
from chalicelib.domain.checks.text import Unfit
from chalicelib.domain.checks.truncation import boxes_overrun, is_cut_short
from chalicelib.domain.checks.wording import damaged
from chalicelib.domain.phrases import phrase

_DECODED_PIXELS = 9_000_000
_DECODED_PNG_PIXELS = 36_000_000  # its decoder keeps no second copy
_SEE_THROUGH = 250  # exports leave stray alphas just under 255
_ON_ITS_SIDE = (5, 6, 7, 8)
# Decoders report bad bytes in all these ways.
_BAD_BYTES = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, struct.error)

# Pillow warns above this number and refuses above twice it.
Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS // 2
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


class Measures(NamedTuple):
    """None stands for what could not be found out within the limits."""

    width: int | None = None
    height: int | None = None
    transparent: bool | None = None


def measure(name: str, filename: str, content: BinaryIO, size: int, thorough: bool) -> Measures:
    """`thorough` spends more memory on learning whether a large PNG is transparent."""
    pixels = _DECODED_PNG_PIXELS if thorough and name == "png" else _DECODED_PIXELS
    try:
        return _measure(name, rationed(content, size, limits.IMAGE_READ_BYTES), size, pixels)
    except Image.DecompressionBombError:
        reason = phrase(
            "The picture “{name}” has too many pixels. Please send a smaller version.",
            name=filename,
        )
        raise Unfit(reason) from None
    except OverRation:
        return Measures()
    except _BAD_BYTES as error:
        # Raw photos and scans are often sound TIFFs that Pillow cannot read.
        if name == "tiff" and not isinstance(error, EOFError):
            return Measures()
        raise Unfit(damaged(filename)) from None


def _measure(name: str, content: BinaryIO, size: int, pixels: int) -> Measures:
    if name == "psd":
        height, width = struct.unpack(">II", read_at(content, 14, 8))
        return Measures(width, height)
    if name == "heic":
        return _measure_heic(content, size, pixels)
    if name == "ico":
        _check_icon(content)
    image = Image.open(content, formats=["JPEG" if name == "jpg" else name.upper()])
    if is_cut_short(name, image, content, size):
        raise EOFError
    return Measures(*_upright_size(image), _transparency(image, pixels))


def _measure_heic(content: BinaryIO, size: int, pixels: int) -> Measures:
    import pi_heif  # type: ignore[import-untyped]

    if boxes_overrun(content, size):
        raise EOFError
    picture = pi_heif.open_heif(read_at(content, 0, size))
    width, height = picture.size  # already turned upright
    if width * height > limits.IMAGE_PIXELS:
        raise Image.DecompressionBombError
    if not picture.has_alpha:
        return Measures(width, height, False)
    small = width * height <= pixels
    return Measures(width, height, _transparency(picture.to_pillow(), pixels) if small else None)


def _check_icon(content: BinaryIO) -> None:
    """Pillow decodes an icon as it opens it, at whatever size the picture inside claims."""
    header = read_at(content, IcoImagePlugin.IcoFile(content).entry[0].offset, 24)
    layout = ">16xII" if header.startswith(b"\x89PNG") else "<4xII12x"
    width, height = struct.unpack(layout, header)
    if width * height > _DECODED_PIXELS:
        raise Image.DecompressionBombError


def _upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow turns a TIFF itself, and would decode a whole PNG in search of EXIF.
    turned = "exif" in image.info and _orientation(image) in _ON_ITS_SIDE
    return (image.height, image.width) if turned else image.size


def _orientation(image: Image.Image) -> object:
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except _BAD_BYTES:  # viewers show such a picture as it is stored
        return None


def _transparency(image: Image.Image, pixels: int) -> bool | None:
    if not image.has_transparency_data:
        return False
    if image.width * image.height > pixels:
        return None
    try:
        with_alpha = image if "A" in image.getbands() else image.convert("RGBA")
        return any(with_alpha.getchannel("A").histogram()[:_SEE_THROUGH])
    except OverRation:
        return None
