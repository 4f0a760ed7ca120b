import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from benchmarks.servers import free_ports
from iconoid.errors import Outage, Unavailable
from iconoid.storage import bucket
from iconoid.storage.blobs import missing
from iconoid.storage.bucket import BucketStorage
from iconoid.storage.folder import FolderStorage


@pytest.fixture(params=["folder", "bucket"])
def storage(request, tmp_path):
    if request.param == "folder":
        return FolderStorage(tmp_path)
    return BucketStorage(request.getfixturevalue("s3").new_storage())


def test_a_blob_is_read_whole_or_in_part_until_it_is_deleted(storage):
    storage.put("a/b", b"0123456789")
    assert storage.exists("a/b")
    parts = [storage.get("a/b", *part) for part in ((), (2, 3), (8, 5), (7,), (3, 0))]
    assert parts == [b"0123456789", b"234", b"89", b"789", b""]
    storage.delete("a/b")
    storage.delete("a/b")
    assert not storage.exists("a/b")
    for part in ((), (2, 3)):
        with pytest.raises(FileNotFoundError):
            storage.get("a/b", *part)


def test_keys_are_those_of_one_whole_folder(storage):
    for key in ("a/x", "a/b/y", "ab/z"):
        storage.put(key, b"")
    found = dict(storage.keys("a"))
    assert found.keys() == {"a/x", "a/b/y"}
    assert found["a/x"] == pytest.approx(time.time(), abs=3600)
    assert (len(list(storage.keys(""))), list(storage.keys("none"))) == (3, [])
    assert (missing(storage, ["a/x", "a/b/y", "a/b/z"]), missing(storage, [])) == ({"a/b/z"}, set())


def test_the_first_of_several_writes_at_once_stands(storage):
    def write(data):
        storage.put_new("a/b", data)
        return storage.get("a/b")

    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(write, [b"one", b"two"])) == {write(b"three")} != {b"three"}


def test_a_failed_write_leaves_the_old_blob_and_nothing_else(tmp_path):
    storage = FolderStorage(tmp_path)
    storage.put("a", b"old")
    with pytest.raises(TypeError):
        storage.put("a", "not bytes")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_bucket_that_is_away_is_an_outage_and_a_wrong_secret_is_not(s3, monkeypatch):
    with pytest.raises(Outage, match="no bucket of that name"):
        list(BucketStorage("s3://misspelt").keys(""))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    for attempt in (lambda storage: storage.put("a", b""), lambda storage: list(storage.keys(""))):
        with pytest.raises(Unavailable, match="refuses the credentials"):
            attempt(BucketStorage(s3.new_storage()))
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_ports(1)[0]}")
    with pytest.raises(Outage):
        BucketStorage(s3.new_storage()).exists("a")


def test_a_bucket_that_falls_silent_is_an_outage(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(name, "iconoid")
        monkeypatch.setattr(bucket, "SILENCE", timedelta(milliseconds=50))
        with pytest.raises(Outage):
            BucketStorage("s3://photos").get("a")
        silent.setblocking(False)
        assert silent.accept()[0].recv(100).startswith(b"GET /photos/a ")
