import os
from pathlib import Path

import pytest

from iconoid import limits
from iconoid.errors import InvalidInput, NotFound, TooLarge
from iconoid.sources.entry import Refusal


def deny(monkeypatch, owner, function, name):
    """File modes would not stop root, whom the tests may run as."""
    real = getattr(owner, function)

    def denying(path):
        if Path(path).name == name:
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(owner, function, denying)


def test_links_cannot_lead_outside(tmp_path, write, listed):
    root = write("root/a.jpg").parent
    (root / "b.jpg").symlink_to(write("secret/b.jpg"))
    (root / "c").symlink_to(tmp_path / "secret")
    assert listed(root)[1:] == [Refusal(name, "the link leads outside the folder") for name in ("b.jpg", "c")]


def test_links_inside_are_read_and_cannot_loop(write, listed):
    root = write("root/sub/a.jpg").parent.parent
    (root / "b.jpg").symlink_to("sub/a.jpg")
    (root / "sub/up").symlink_to(root)
    (root / "self.jpg").symlink_to("self.jpg")
    link, loop, original = listed(root)
    assert (link.read(), original.origin) == (b"photo", "sub/a.jpg")
    with pytest.raises(InvalidInput, match="links"):
        loop.read()


def test_the_root_may_be_hidden_or_a_link(tmp_path, write, listed):
    (tmp_path / "link").symlink_to(write(".hidden/a.jpg").parent)
    assert [item.origin for item in listed(tmp_path / "link")] == ["a.jpg"]


def test_a_pipe_does_not_hang(tmp_path, listed):
    os.mkfifo(tmp_path / "a.jpg")
    with pytest.raises(InvalidInput, match="pipe"):
        listed(tmp_path)[0].read()


def test_an_unreadable_subfolder_is_a_refusal(tmp_path, write, listed, monkeypatch):
    write("locked/a.jpg")
    write("open/a.jpg")
    deny(monkeypatch, os, "scandir", "locked")
    refusal, entry = listed(tmp_path)
    assert (refusal, entry.origin) == (Refusal("locked", "no permission to read it"), "open/a.jpg")
    with pytest.raises(InvalidInput, match="locked: no permission"):
        listed(tmp_path / "locked")


def test_names_that_are_not_utf8_stay_distinct_and_printable(tmp_path, write, listed):
    for name in (b"caf\xe9/\xe8.jpg", b"caf\xe9/\xe9.jpg"):
        write(os.fsdecode(name))
    a, b = listed(tmp_path)
    assert a.origin.encode() != b.origin.encode()
    assert (a.metadata.tags, a.read()) == (("caf",), b"photo")


def test_reading_names_the_cause(tmp_path, write, listed, monkeypatch):
    paths = [write(name) for name in ("gone.jpg", "huge.jpg", "locked.jpg")]
    gone, huge, locked = listed(tmp_path)
    paths[0].unlink()
    os.truncate(paths[1], limits.FILE_BYTES + 1)
    deny(monkeypatch, Path, "read_bytes", "locked.jpg")
    with pytest.raises(NotFound, match="no such file"):
        gone.read()
    with pytest.raises(TooLarge, match="200 MiB"):
        huge.read()
    with pytest.raises(InvalidInput, match="no permission"):
        locked.read()
