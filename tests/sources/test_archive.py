import io
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from iconoid import limits
from iconoid.errors import InvalidInput
from iconoid.sources.entry import Refusal
from iconoid.sources.source import open_source

FLAGS, METHOD, CHECKSUM, SIZE = 8, 10, 16, 24  # offsets in a member's entry in the central directory


def zipped(*members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for member in members:
            archive.writestr(member, str(member) * 1000)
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


def test_a_truncated_zip_is_called_truncated(write, listed):
    with pytest.raises(InvalidInput, match=r"a\.zip: the zip is truncated"):
        listed(write("a.zip", zipped("a.jpg")[:-30]))
