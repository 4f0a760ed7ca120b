"""What folders and zips have in common."""

import shutil

import pytest

from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.source import open_source


@pytest.fixture(params=["folder", "zip"])
def source(request, tmp_path, write):
    def source(*names):
        for name in names:
            write(f"root/{name}", name)
        if request.param == "folder":
            return tmp_path / "root"
        return tmp_path / shutil.make_archive(tmp_path / "photos", "zip", tmp_path / "root")

    return source


def test_photos_come_in_order_with_their_subfolders_as_tags(source):
    with open_source(source("z.JPG", "Paris/Sacré-Cœur/b.HeIc", "Paris/a.png", "download")) as items:
        assert [(item.origin, item.id, item.metadata.tags) for item in items] == [
            ("Paris/Sacré-Cœur/b.HeIc", None, ("Paris", "Sacré-Cœur")),
            ("Paris/a.png", None, ("Paris",)),
            ("download", None, ()),
            ("z.JPG", None, ()),
        ]
        assert [item.read().decode() for item in items] == [item.origin for item in items]


def test_clutter_and_companions_are_passed_over(source, listed):
    folders = [".git", "a/@eaDir/a.jpg", ".@__thumb", "#recycle", "@Recycle", "__MACOSX", "$RECYCLE.BIN", "P.lrdata"]
    folders += ["Photos.photoslibrary/resources/derivatives", "CaptureOne/Cache"]
    files = ["._a.jpg", ".DS_Store", "Thumbs.db", "a.jpg.xmp", "a.JSON", "a.txt", "a.AAE", "a.MOV"]
    kept = ["Photos.photoslibrary/originals/0/a.heic", "a.jpg", "resources/a.jpg"]
    assert [item.origin for item in listed(source(*(f"{f}/b.jpg" for f in folders), *files, *kept))] == kept


@pytest.mark.parametrize(
    ("name", "reason"), [("a.NEF", "RAW"), ("a.gif", "convert it to JPEG"), ("a.Bmp", "convert"), ("a.zip", "unpack")]
)
def test_formats_that_cannot_be_read_are_refused_with_a_reason(source, listed, name, reason):
    refusal, entry = listed(source(name, "b.jpg"))
    assert (type(refusal), refusal.origin, type(entry)) == (Refusal, name, Entry)
    assert reason in refusal.reason
