"""Folders sort an account's intakes."""

from datetime import datetime

from msgspec import Struct

from chalicelib.domain import limits
from chalicelib.domain.errors import Conflict, Fault, Invalid


class Folder(Struct, frozen=True):
    id: str
    name: str
    created_at: datetime


def require_room(folders: list[Folder], name: str) -> None:
    for folder in folders:
        if folder.name.casefold() == name.casefold():
            message = f"A folder with this name exists already, with the id {folder.id}."
            raise Conflict(message, "folder_exists", id=folder.id)
    if len(folders) >= limits.FOLDERS:
        raise Invalid(Fault("name", f"An account has at most {limits.FOLDERS} folders."))


def require_known(folders: list[Folder], folder_id: str | None) -> None:
    if folder_id and all(folder.id != folder_id for folder in folders):
        raise Invalid(
            Fault("folder_id", "There is no such folder. List the folders for their ids.")
        )
