"""Files on their way in, and the lists they gather in."""

from datetime import timedelta
from math import ceil

from chalicelib.domain import answers, limits
from chalicelib.domain.definition import Definition, StoredFile
from chalicelib.domain.dossier import Change, OpenUpload, Thread
from chalicelib.domain.errors import Fault, Invalid, NotFound, TooMany
from chalicelib.domain.intake import Item
from chalicelib.domain.phrases import counted, phrase

# S3 takes no smaller part, and a phone loses little by repeating one.
SMALLEST_PART = 5 * 2**20
MOST_PARTS = 500
# After this an untouched upload no longer holds up its list, though it can still go on.
ABANDONED = timedelta(hours=24)


def part_size(size: int) -> int:
    return max(SMALLEST_PART, ceil(size / MOST_PARTS))


def part_sizes(size: int) -> dict[int, int]:
    step = part_size(size)
    return {n: min(step, size - start) for n, start in enumerate(range(0, size, step), 1)}


def find(thread: Thread, upload_id: str) -> OpenUpload:
    for upload in thread.uploads:
        if upload.id == upload_id:
            return upload
    raise expired()


def expired() -> NotFound:
    message = phrase("This upload has expired. Please choose the file again.")
    return NotFound(message, "upload_not_found")


def begin(change: Change, item: Item, upload: OpenUpload) -> None:
    thread = change.threads[item.key]
    if len(thread.uploads) >= limits.FILES_IN_LIST:
        oldest = min(thread.uploads, key=lambda other: other.touched_at)
        if change.now - oldest.touched_at < ABANDONED:
            raise TooMany(phrase("Too many uploads are under way. Please let them finish."), 60)
        cancel(change, item, oldest.id)
    thread.uploads += (upload,)
    take_stock(change, item)


def resume(change: Change, item: Item, upload_id: str) -> OpenUpload:
    upload = find(change.threads[item.key], upload_id)
    upload.touched_at = change.now
    take_stock(change, item)
    return upload


def cancel(change: Change, item: Item, upload_id: str) -> None:
    _close(change, item, upload_id)
    change.later("delete_files", file_ids=[upload_id])
    take_stock(change, item)


def attach(change: Change, item: Item, file: StoredFile) -> None:
    """A single file is sent at once. A list is sent when it is full."""
    thread, definition = change.threads[item.key], change.definitions[item.key]
    _close(change, item, file.id)
    require_room(definition, thread)
    change.intake.storage_bytes += file.size
    thread.files = (*thread.files, file) if item.type == "file_list" else (file,)
    if item.type != "file_list" or len(thread.files) == most(definition):
        send_files(change, item)
    take_stock(change, item)


def remove(change: Change, item: Item, file_id: str) -> None:
    thread = change.threads[item.key]
    _keep_only(change, item, tuple(file for file in thread.files if file.id != file_id))
    if not thread.files:
        answers.withdraw(change, item)
    take_stock(change, item)


def clear(change: Change, item: Item) -> None:
    """Empty the item of files, before its answer is discarded or the item goes."""
    thread = change.threads[item.key]
    if thread.uploads:
        change.later("delete_files", file_ids=[upload.id for upload in thread.uploads])
    thread.uploads = ()
    _keep_only(change, item, ())
    item.unsent_files = item.files_ready = False
    item.uploading_until = None


def send_files(change: Change, item: Item) -> None:
    thread = change.threads[item.key]
    least = fewest(change.definitions[item.key])
    if len(thread.files) < least:
        message = counted(
            "Please add at least {count} file.", "Please add at least {count} files.", least
        )
        raise Invalid(Fault("value", message))
    answers.submit(change, item, files=thread.files)
    take_stock(change, item)


def take_stock(change: Change, item: Item) -> None:
    """Copy to the item what the clock must know without reading the thread."""
    thread, definition = change.threads[item.key], change.definitions[item.key]
    item.unsent_files = thread.files != _sent(thread)
    enough = fewest(definition) <= len(thread.files) <= most(definition)
    item.files_ready = item.unsent_files and enough
    ends = (upload.touched_at + ABANDONED for upload in thread.uploads)
    item.uploading_until = max(ends, default=None)


def require_room(definition: Definition, thread: Thread) -> None:
    if definition.type == "file_list" and len(thread.files) >= most(definition):
        message = counted(
            "There is room for {count} file. Please remove it first.",
            "There is room for {count} files. Please remove one first.",
            most(definition),
        )
        raise Invalid(Fault("value", message))


def fewest(definition: Definition) -> int:
    if definition.type != "file_list":
        return 1
    return definition.constraints.min_count or 1


def most(definition: Definition) -> int:
    if definition.type != "file_list":
        return 1
    return min(definition.constraints.max_count or limits.FILES_IN_LIST, limits.FILES_IN_LIST)


def _close(change: Change, item: Item, upload_id: str) -> None:
    thread = change.threads[item.key]
    closing = find(thread, upload_id)
    thread.uploads = tuple(upload for upload in thread.uploads if upload is not closing)


def _keep_only(change: Change, item: Item, kept: tuple[StoredFile, ...]) -> None:
    thread = change.threads[item.key]
    # A file that was ever sent stays in storage, for the item's history.
    unsent = [file for file in thread.files if file not in (*kept, *_sent(thread))]
    if unsent:
        change.intake.storage_bytes -= sum(file.size for file in unsent)
        change.later("delete_files", file_ids=[file.id for file in unsent])
    thread.files = kept


def _sent(thread: Thread) -> tuple[StoredFile, ...]:
    return thread.answer.files if thread.answer else ()
