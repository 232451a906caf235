"""What signed file URLs have in common, wherever the files are kept."""

import re
from urllib.parse import quote

# On AWS a signed URL dies with the credentials of the role that signed it, so it must be brief.
URL_SECONDS = 15 * 60


def attachment(filename: str) -> str:
    """A Content-Disposition header with the true name, and a plain one for older programs."""
    plain = re.sub(r"[^\w .,()+-]", "_", filename, flags=re.ASCII)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(filename, safe='')}"
