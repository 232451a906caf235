"""Putting a release where CloudFormation and CloudFront read it."""

import hashlib
from pathlib import Path
from uuid import uuid4

from infra.deploy.stack import Stack, operator_client
from infra.local.pages import CONTENT_TYPES

# Browsers ask every time. CloudFront answers from its cache until the next deploy empties it.
CACHING = "max-age=0, s-maxage=86400"


def upload_by_content(bucket: str, path: Path) -> str:
    """CloudFormation sees new code only by a new name."""
    content = path.read_bytes()
    name = f"{hashlib.sha256(content).hexdigest()[:20]}/{path.name}"
    s3 = operator_client("s3")
    if not s3.list_objects_v2(Bucket=bucket, Prefix=name)["KeyCount"]:
        s3.put_object(Bucket=bucket, Key=name, Body=content)
    return name


def url_of(bucket: str, name: str) -> str:
    return f"{operator_client('s3').meta.endpoint_url}/{bucket}/{name}"


def publish_pages(folder: Path, stack: Stack) -> None:
    _mirror(folder, stack.outputs["WebBucket"])
    everything = {"Paths": {"Quantity": 1, "Items": ["/*"]}, "CallerReference": uuid4().hex}
    operator_client("cloudfront").create_invalidation(
        DistributionId=stack.outputs["DistributionId"], InvalidationBatch=everything
    )


def _mirror(folder: Path, bucket: str) -> None:
    s3 = operator_client("s3")
    pages = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    for name, page in pages.items():
        headers = {"ContentType": CONTENT_TYPES[page.suffix], "CacheControl": CACHING}
        s3.put_object(Bucket=bucket, Key=name, Body=page.read_bytes(), **headers)
    listing = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket)
    for stale in set(listing.search("Contents[].Key")) - {None, *pages}:
        s3.delete_object(Bucket=bucket, Key=stale)
