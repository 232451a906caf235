"""A clock that stands still."""

from datetime import UTC, datetime
from pathlib import Path

from infra.local.disk import write_whole


class StillClock:
    def __init__(self, path: Path, start: datetime) -> None:
        """A time that was kept at `path` wins over `start`."""
        self._path = path
        self._keep(datetime.fromisoformat(path.read_text()) if path.exists() else start)

    def now(self) -> datetime:
        return self._now

    def reach(self, moment: datetime) -> None:
        """Move on to `moment`, unless it has passed."""
        if moment > self._now:
            self._keep(moment)

    def _keep(self, moment: datetime) -> None:
        write_whole(self._path, moment.isoformat().encode())
        self._now = moment.astimezone(UTC)
