"""Files in an S3 bucket."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from botocore.exceptions import ClientError

from chalicelib.adapters.aws.clients import client, code_of, reaching
from chalicelib.adapters.ports import NoSuchUpload
from chalicelib.adapters.transfers import URL_SECONDS, attachment
from chalicelib.domain.errors import Unavailable


class S3Files:
    def __init__(self, bucket: str) -> None:
        self._bucket = bucket

    def begin(self, name: str) -> str:
        with reaching("S3"):
            return str(self._call("create_multipart_upload", Key=name)["UploadId"])

    def sign_part(self, name: str, handle: str, number: int, size: int) -> str:
        return self._sign(
            "upload_part", Key=name, UploadId=handle, PartNumber=number, ContentLength=size
        )

    def put_part(self, name: str, handle: str, number: int, data: bytes) -> None:
        with _open_upload():
            self._call("upload_part", Key=name, UploadId=handle, PartNumber=number, Body=data)

    def parts(self, name: str, handle: str) -> dict[int, int]:
        with _open_upload():
            return {part["PartNumber"]: part["Size"] for part in self._parts(name, handle)}

    def complete(self, name: str, handle: str) -> None:
        with _open_upload():
            arrived = self._parts(name, handle)
            parts = [{"PartNumber": part["PartNumber"], "ETag": part["ETag"]} for part in arrived]
            self._call(
                "complete_multipart_upload",
                Key=name,
                UploadId=handle,
                MultipartUpload={"Parts": parts},
                IfNoneMatch="*",  # a file that was checked must never be replaced
            )

    def abort(self, name: str, handle: str) -> None:
        with suppress(NoSuchUpload), _open_upload():
            self._call("abort_multipart_upload", Key=name, UploadId=handle)

    def size(self, name: str) -> int | None:
        with reaching("S3"), _ignoring("404"):
            return int(self._call("head_object", Key=name)["ContentLength"])
        return None

    def read(self, name: str, start: int, length: int) -> bytes:
        if length > 0:  # S3 answers an empty range with the whole object
            with reaching("S3"), _ignoring("InvalidRange"):
                span = f"bytes={start}-{start + length - 1}"
                return bytes(self._call("get_object", Key=name, Range=span)["Body"].read())
        return b""

    def sign_download(self, name: str, filename: str, content_type: str) -> str:
        return self._sign(
            "get_object",
            Key=name,
            ResponseContentDisposition=attachment(filename),
            ResponseContentType=content_type,
        )

    def delete(self, prefix: str) -> None:
        with reaching("S3"):
            # Uploads go first, or one could complete after the objects were listed.
            for page in self._pages("list_multipart_uploads", Prefix=prefix):
                for upload in page.get("Uploads", []):
                    self.abort(upload["Key"], upload["UploadId"])
            for page in self._pages("list_objects_v2", Prefix=prefix):
                if names := [{"Key": found["Key"]} for found in page.get("Contents", [])]:
                    self._delete_objects(names)

    def _delete_objects(self, names: list[dict[str, str]]) -> None:
        if self._call("delete_objects", Delete={"Objects": names, "Quiet": True}).get("Errors"):
            raise Unavailable("S3 kept some of the files. Try again.")

    def _parts(self, name: str, handle: str) -> list[dict[str, Any]]:
        pages = self._pages("list_parts", Key=name, UploadId=handle)
        return [part for page in pages for part in page.get("Parts", [])]

    def _call(self, operation: str, **arguments: Any) -> Any:
        return getattr(client("s3"), operation)(Bucket=self._bucket, **arguments)

    def _pages(self, operation: str, **arguments: Any) -> Any:
        return client("s3").get_paginator(operation).paginate(Bucket=self._bucket, **arguments)

    def _sign(self, operation: str, **arguments: Any) -> str:
        with reaching("S3"):
            arguments["Bucket"] = self._bucket
            return str(client("s3").generate_presigned_url(operation, arguments, URL_SECONDS))


@contextmanager
def _open_upload() -> Iterator[None]:
    with reaching("S3"):
        with _ignoring("NoSuchUpload", "PreconditionFailed"):
            yield
            return
        raise NoSuchUpload


@contextmanager
def _ignoring(*codes: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if code_of(error) not in codes:
            raise
