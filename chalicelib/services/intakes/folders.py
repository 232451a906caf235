"""Listing and making folders."""

from collections import Counter
from collections.abc import Mapping

from chalicelib.adapters.ports import Key, Row
from chalicelib.domain import folders
from chalicelib.domain.folders import Folder
from chalicelib.domain.ids import new_id
from chalicelib.domain.permissions import Action
from chalicelib.schema.queries import NewFolder
from chalicelib.schema.replies import Folders, FolderView
from chalicelib.services.access import Call, enter
from chalicelib.services.retries import commit_surely, retrying
from chalicelib.store import codec, indexes
from chalicelib.store.accounts import folders_key


def list_folders(call: Call) -> Folders:
    """List the account's folders."""
    caller = enter(call, Action.READ, lambda account_id: [folders_key(account_id)])
    found = among(caller.fetched, caller.account.id)
    summaries = indexes.summaries(call.runtime.rows, caller.account.id) if found else ()
    counts = Counter(summary.folder_id for summary in summaries)
    return {"folders": [_view(f, order, counts[f.id]) for order, f in enumerate(found)]}


def create_folder(call: Call, body: NewFolder) -> FolderView:
    """Make a folder."""
    account_id = enter(call, Action.CHANGE).account.id
    key, folder = folders_key(account_id), Folder(new_id("fld"), body.name, call.runtime.now())

    def attempt() -> FolderView:
        fetched = call.runtime.rows.get([key])
        found = among(fetched, account_id)
        if folder not in found:
            folders.require_room(found, folder.name)
            found.append(folder)
            put = codec.put(key, found, codec.expecting(fetched.get(key)))
            commit_surely(call.runtime.rows, [put])
        return _view(folder, found.index(folder), 0)

    return retrying(attempt)


def among(fetched: Mapping[Key, Row], account_id: str) -> list[Folder]:
    row = fetched.get(folders_key(account_id))
    return codec.decode(row, list[Folder]) if row else []


def _view(folder: Folder, order: int, count: int) -> FolderView:
    return {
        "id": folder.id,
        "name": folder.name,
        "sort_order": order,
        "intake_count": count,
        "created_at": folder.created_at,
    }
