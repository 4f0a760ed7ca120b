import pytest

from iconoid.storage.folder import FolderStorage


def test_a_blob_is_read_whole_or_in_part_until_it_is_deleted(tmp_path):
    storage = FolderStorage(tmp_path)
    storage.put("a/b", b"0123456789")
    assert (storage.get("a/b"), storage.get("a/b", 2, 3)) == (b"0123456789", b"234")
    storage.delete("a/b")
    storage.delete("a/b")
    assert not storage.exists("a/b")


def test_a_failed_write_leaves_the_old_blob_and_nothing_else(tmp_path):
    storage = FolderStorage(tmp_path)
    storage.put("a", b"old")
    with pytest.raises(TypeError):
        storage.put("a", "not bytes")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
