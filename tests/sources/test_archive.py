import io
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from iconoid import limits
from iconoid.errors import InvalidInput, TooLarge
from iconoid.sources import archive
from iconoid.sources.entry import Refusal
from iconoid.sources.source import open_source

FLAGS, METHOD, CHECKSUM, SIZE = 8, 10, 16, 24  # offsets in a member's entry in the central directory


def zipped(*members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as writer:
        for member in members:
            writer.writestr(member, str(member) * 1000)
    return file.getvalue()


def test_members_can_be_read_from_many_threads(write):
    names = [f"{number:03}.jpg" for number in range(100)]
    with open_source(write("a.ZIP", zipped(*reversed(names)))) as items, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda item: item.read().decode(), items)) == [name * 1000 for name in names]


def test_odd_paths_become_plain_ones(write, listed):
    items = listed(write("a.zip", zipped("../../a.jpg", "./b.jpg", "/c/d.jpg", "e\\f.jpg", "e\\")))
    assert [item.origin for item in items] == ["a.jpg", "b.jpg", "c/d.jpg", "e/f.jpg"]


@pytest.mark.parametrize(("name", "tag"), [("cafe\u0301".encode(), "café"), (b"cafe\x82\xff", "cafe")])
def test_names_of_undeclared_encoding_are_read_as_utf8(write, listed, name, tag):
    data = zipped("XXXXXX/a.jpg").replace(b"XXXXXX", name)
    assert listed(write("a.zip", data))[0].metadata.tags == (tag,)


def test_a_link_is_refused(write, listed):
    link = zipfile.ZipInfo("a.jpg")
    link.external_attr = stat.S_IFLNK << 16
    assert listed(write("a.zip", zipped(link))) == [Refusal("a.jpg", "links in a zip are not followed")]


@pytest.mark.parametrize(
    ("offset", "patch", "cause"),
    [
        (FLAGS, b"\x01", "encrypted"),
        (METHOD, b"\x09", "compression method"),
        (METHOD, b"\x0c", "compression method"),  # bzip2
        (CHECKSUM, b"\0\0\0\0", "corrupt"),
        (SIZE, b"\x01\0\0\0", "corrupt"),
        (SIZE, (limits.FILE_BYTES + 1).to_bytes(4, "little"), "larger than the limit"),
    ],
)
def test_a_bad_member_names_the_cause_and_spares_the_rest(write, offset, patch, cause):
    data = bytearray(zipped("a.jpg", "b.jpg"))
    start = data.index(b"PK\x01\x02") + offset
    data[start : start + len(patch)] = patch
    with open_source(write("a.zip", data)) as (bad, good):
        with pytest.raises(InvalidInput, match=cause):
            bad.read()
        assert good.read() == b"b.jpg" * 1000


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("ENTRIES", 2, "limit of 2 files"), ("LIST_BYTES", 100, "list of files"), ("ANY_EXPANSION_BYTES", 1, "100 times")],
)
def test_a_zip_past_a_limit_is_refused_before_any_member_is_read(write, listed, monkeypatch, limit, value, cause):
    path = write("a.zip", zipped(*(f"{letter * 100}.jpg" for letter in "abc")))
    assert len(listed(path)) == 3
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(TooLarge, match=cause):
        listed(path)


def test_a_manifest_in_a_zip_is_reported_and_cannot_name_a_local_file(write, listed):
    secret = write("secret.jpg", b"not for callers")
    with zipfile.ZipFile(path := secret.with_name("a.zip"), "w") as file:
        file.writestr("list.csv", f"File;Tags\n{secret};dome\n")
        file.writestr("list.jsonl", f'{{"file": "{secret}"}}\n')
        file.writestr("prices.csv", "what,price\nticket,5\n")
        file.writestr("notes.txt", "Day one")
    assert [(item.origin, item.reason.partition(":")[0]) for item in listed(path)] == [
        ("list.csv", "a manifest in a zip does not apply"),
        ("list.jsonl", "a manifest in a zip does not apply"),
    ]


def test_a_zip_whose_manifest_marks_photos_as_private_is_refused(write, listed):
    with zipfile.ZipFile(path := write("a.zip", zipped("a.jpg", "b.jpg")), "a") as file:
        file.writestr("list.csv", "file,private\na.jpg,no\nb.jpg,yes\n")
    with pytest.raises(InvalidInput, match=r"list\.csv marks photos as private"):
        listed(path)


def test_a_truncated_zip_is_called_truncated(write, listed):
    with pytest.raises(InvalidInput, match=r"a\.zip: the zip is truncated"):
        listed(write("a.zip", zipped("a.jpg")[:-30]))
