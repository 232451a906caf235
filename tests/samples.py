"""Real files of each kind, generated for the tests."""

import io
import struct
import zipfile
import zlib
from pathlib import Path

from PIL import ExifTags, Image

GREEN = (26, 127, 92)
# pi-heif cannot encode. These two plain green pictures were saved once with pillow-heif.
DATA = Path(__file__).parent / "data"


def picture(kind, width=64, height=48, *, transparent=False, orientation=None, **options):
    """A green picture in any format that Pillow writes; `transparent` clears its margin."""
    image = Image.new("RGBA" if transparent else "RGB", (width, height))
    margin = min(width, height) // 4 if transparent else 0
    image.paste(GREEN, (margin, margin, width - margin, height - margin))
    if orientation:
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Orientation] = orientation
    return saved(image, kind, **options)


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def png(width=64, height=48, *, transparent=False):
    return picture("PNG", width, height, transparent=transparent)


def jpeg(width=64, height=48, *, orientation=None):
    """The size is the stored one; orientations 5 to 8 show it on its side."""
    return picture("JPEG", width, height, orientation=orientation)


def ico(size=32):
    return picture("ICO", size, size, transparent=True)


def heic():
    """1200 by 900."""
    return (DATA / "photo.heic").read_bytes()


def turned_heic():
    """Stored as 96 by 128, shown as 128 by 96."""
    return (DATA / "turned.heic").read_bytes()


def svg(inside='<circle cx="5" cy="5" r="4"/>', attributes='viewBox="0 0 10 10"', prolog=""):
    return f'{prolog}<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{inside}</svg>'.encode()


def scripted_svg():
    return svg("<script>document.title = 'ran'</script>")


def illustrator_svg():
    prolog = """<?xml version="1.0" encoding="utf-8"?>
<!-- Generator: Adobe Illustrator, SVG Export Plug-In -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">
  <!ENTITY st0 "fill:#1A7F5C;">
]>
"""
    inside = (
        '<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"/>'
        '<g i:extraneous="self"><rect style="&st0;" width="5" height="5"/></g></switch>'
    )
    return svg(inside, 'xmlns:i="&ns_ai;" viewBox="0 0 10 10"', prolog)


def pdf():
    return picture("PDF", creationDate=None, modDate=None)


def ai():
    """Illustrator saves a PDF."""
    return picture("PDF", creator="Adobe Illustrator", creationDate=None, modDate=None)


def eps():
    return picture("EPS", 8, 8)


def psd(width=64, height=48):
    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, height, width, 8, 3)
    return header + bytes(14) + bytes(3 * width * height)


def archive(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        for name, content in entries.items():
            packed.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def png_claiming(width, height):
    """A few hundred bytes whose header states any size."""
    real = png(transparent=True)
    header = b"IHDR" + struct.pack(">II", width, height) + real[24:29]
    return real[:12] + header + struct.pack(">I", zlib.crc32(header)) + real[33:]
