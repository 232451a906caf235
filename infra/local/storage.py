"""The layout of a data folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from infra.errors import CannotStart
from infra.local.files import FolderFiles
from infra.local.keys import FileKeys
from infra.local.rows import SqliteRows
from infra.local.signed_urls import SignedUrls

DATABASE, KEY_FILE = "handin.sqlite", "master.key"


class Storage(NamedTuple):
    rows: SqliteRows
    files: FolderFiles
    keys: FileKeys

    def purge(self) -> None:
        self.rows.purge()
        self.files.purge()


@contextmanager
def open_storage(folder: Path, base_url: str) -> Iterator[Storage]:
    database, key_file = folder / DATABASE, folder / KEY_FILE
    if database.exists() and not key_file.exists():
        raise CannotStart(f"{key_file} is missing, and the data is useless without it. Restore it.")
    keys = FileKeys(key_file)
    files = FolderFiles(folder / "files", SignedUrls(base_url, keys.derive("file URLs")))
    with closing(SqliteRows(database)) as rows:
        yield Storage(rows, files, keys)
