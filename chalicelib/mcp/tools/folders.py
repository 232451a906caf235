"""Tools for folders."""

from chalicelib.schema.base import Request
from chalicelib.schema.queries import NewFolder
from chalicelib.schema.replies import Folders, FolderView
from chalicelib.services.access import Call
from chalicelib.services.intakes import folders


def list_folders(call: Call, arguments: Request) -> Folders:
    """List the folders that sort the account's intakes."""
    return folders.list_folders(call)


def create_folder(call: Call, arguments: NewFolder) -> FolderView:
    """Make a folder, whose id is then a `folder_id`."""
    return folders.create_folder(call, arguments)
