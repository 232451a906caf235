"""Landing an intake's results in a folder."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from chalicelib.domain.definition import FILE_TYPES
from chalicelib.schema.replies import FileView, Results
from infra.agent.connection import Connection, Failure, Refusal
from infra.agent.downloads import download
from infra.agent.folder import RESULTS, Folder
from infra.agent.secrets_file import SecretsFile
from infra.agent.waiting import wait_for_end


@dataclass
class Pull:
    api: Connection
    folder: Folder
    console: Console
    fetched: int = 0
    files: int = 0

    @property
    def _intake(self) -> str:
        return f"/v1/intakes/{quote(self.folder.intake_id, safe='')}"

    def prepare(self, secrets: SecretsFile) -> None:
        if self.folder.owns(secrets.path):
            raise Failure(f"A pull could overwrite {secrets.path}. Keep the secrets elsewhere.")
        secrets.prove_writable()

    def wait(self) -> str:
        return wait_for_end(self.api, self._intake, self.console.print)

    def reveal(self, secrets: SecretsFile) -> None:
        """One at a time, each on disk before the next is spent."""
        for item in self.api.ask("GET", f"{self._intake}/status")["items"]:
            if item.get("secret_state") == "sealed" and item["status"] != "needs_revision":
                self._keep(secrets, item["key"])

    def land(self) -> str:
        """Write the files and then the results, which so never name a file that is not there."""
        reply: Results = self.api.ask("GET", f"{self._intake}/results?reveal_secrets=false")
        results = reply["results"]
        for key, meta in reply["meta"].items():
            if meta["type"] == "secret":
                self.console.print(f"{key}: a secret, {meta.get('secret_state')}.")
            elif key not in results:
                raise Failure("This intake's answers were erased. The folder was left as it is.")
            elif meta["type"] in FILE_TYPES:
                results[key] = self._with_paths(key, results[key])
        with_files = {key for key, meta in reply["meta"].items() if meta["type"] in FILE_TYPES}
        for key in self.folder.item_keys - with_files:  # Sent back for revision, or withdrawn.
            self.folder.mirror(key, [], self._fetch)
        self.folder.finish(reply)
        return (
            f"{self.folder.root / RESULTS}: {reply['status']}; answers: {len(results)}, "
            f"files: {self.files}, fetched now: {self.fetched}."
        )

    def _keep(self, secrets: SecretsFile, key: str) -> None:
        reveal = partial(self.api.ask, "POST", f"{self._intake}/items/{key}/reveal")
        try:
            secrets.keep(key, lambda: reveal()["value"])
        except Refusal as refusal:
            if refusal.code not in ("already_revealed", "secret_lost"):
                raise
            self.console.print(f"{key}: {refusal}")
        else:
            self.console.print(f"{key}: written to {secrets.path}.")

    def _with_paths(self, key: str, value: Any) -> object:
        """A URL opens its file to anyone for a day, so none is left in the project."""
        files = value if isinstance(value, list) else [value]
        for file, path in zip(files, self.folder.mirror(key, files, self._fetch), strict=True):
            file["path"] = path
            del file["url"]
            if file.get("active_content"):
                self.console.print(f"{path} contains a script. Do not publish it as it is.")
        self.files += len(files)
        return value

    def _fetch(self, file: FileView, part: Path) -> None:
        name = TextColumn("{task.description}", markup=False)
        columns = name, BarColumn(), DownloadColumn(), TransferSpeedColumn()
        with Progress(*columns, console=self.console) as progress:
            task = progress.add_task(file["filename"], total=file["size"])
            download(file["url"], part, file["size"], lambda n: progress.update(task, completed=n))
        self.fetched += 1
