"""Blobs in a bucket of S3, or of a server that speaks its API."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from obstore.exceptions import AlreadyExistsError, BaseError, GenericError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from iconoid.errors import Outage, Unavailable

if TYPE_CHECKING:
    from obstore.store import ClientConfig, RetryConfig

SILENCE = timedelta(seconds=15)  # after which a read is tried again; by default a query would wait for minutes

# With none of these, obstore would ask EC2's metadata service, and elsewhere report only that it timed out.
_CREDENTIALS = (
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
)
_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")  # the first wins

log = logging.getLogger(__name__)


class BucketStorage:
    def __init__(self, url: str) -> None:
        """`url` is s3://BUCKET/FOLDER. The endpoint, region and credentials are in the usual AWS_* variables."""
        if not any(map(os.environ.get, _CREDENTIALS)):
            raise Unavailable("S3 storage needs credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
        endpoint = next(filter(None, map(os.environ.get, _ENDPOINTS)), "")
        client: ClientConfig = {"allow_http": endpoint.startswith("http://"), "timeout": timedelta(minutes=10)}
        retries: RetryConfig = {"max_retries": 3}  # a request must not hang on; a task is tried again anyway
        with _translated():
            self._writer = S3Store.from_url(url, client_options=client, retry_config=retries)
            client["read_timeout"] = SILENCE  # not for writes, since a server is silent while it receives
            self._reader = S3Store.from_url(url, client_options=client, retry_config=retries)

    def put(self, key: str, data: bytes) -> None:
        with _translated():
            self._writer.put(key, data, use_multipart=False)  # the parts of a broken upload would stay, unseen

    def put_new(self, key: str, data: bytes) -> None:
        with _translated(), suppress(AlreadyExistsError):
            self._writer.put(key, data, mode="create")

    def get(self, key: str, offset: int = 0, length: int = -1) -> bytes:
        with _translated():
            if length > 0:
                return bytes(self._reader.get_range(key, start=offset, length=length))
            return bytes(self._reader.get(key).bytes())[offset : None if length else offset]

    def exists(self, key: str) -> bool:
        with suppress(FileNotFoundError), _translated():
            return bool(self._reader.head(key))
        return False

    def delete(self, key: str) -> None:
        with _translated(), suppress(FileNotFoundError):
            self._writer.delete(key)

    def keys(self, folder: str) -> Iterator[tuple[str, float]]:
        with _translated():
            for page in self._reader.list(folder or None, chunk_size=1000):
                yield from ((blob["path"], blob["last_modified"].timestamp()) for blob in page)


@contextmanager
def _translated() -> Iterator[None]:
    """The cause names the server, so it goes to the log and not into a reply."""
    try:
        yield
    except (BaseError, FileNotFoundError) as error:
        if "NoSuchBucket" in (cause := str(error)):  # which must not pass for a blob that is gone
            raise Outage("the storage has no bucket of that name") from error
        if isinstance(error, PermissionDeniedError | UnauthenticatedError) or "403 Forbidden" in cause:
            raise Unavailable("the storage refuses the credentials in the AWS_* variables") from error
        if not isinstance(error, GenericError):
            raise
        log.warning("The storage failed: %s", cause.partition("\n")[0])
        raise Outage("the storage cannot be reached") from error
