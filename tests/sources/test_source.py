import os

import pytest
from PIL import Image

from iconoid.errors import InvalidInput, NotFound
from iconoid.sources.source import open_source
from iconoid.vision.picture import decode


def test_one_picture_is_a_source(tmp_path, listed):
    Image.new("RGB", (8, 6)).save(tmp_path / "a.png")
    [entry] = listed(tmp_path / "a.png")
    assert (entry.origin, entry.metadata.tags, decode(entry.read(), 100).width) == ("a.png", (), 8)


def test_a_missing_source_is_named(tmp_path, listed):
    with pytest.raises(NotFound, match="nowhere: no such file or folder"):
        listed(tmp_path / "nowhere")


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", "CSV or JSONL manifest"), ("a.cr2", "RAW")])
def test_an_unusable_file_names_the_cause(write, listed, name, cause):
    with pytest.raises(InvalidInput, match=f"{name}: .*{cause}"):
        listed(write(name))


def test_a_folder_without_photos_says_so(write, listed):
    with pytest.raises(InvalidInput, match="holds no photos"):
        listed(write("notes.txt").parent)


def test_a_pipe_is_no_source(tmp_path, listed):
    os.mkfifo(tmp_path / "m.csv")
    with pytest.raises(InvalidInput, match="pipe"):
        listed(tmp_path / "m.csv")


def test_the_callers_errors_pass_through_unchanged(write):
    with pytest.raises(OSError, match=r"^disk full$"), open_source(write("a.jpg").parent):
        raise OSError("disk full")


def test_every_real_format_is_offered_and_decodes(evaluation_data, listed):
    folder = evaluation_data / "formats"
    decoded = {entry.origin for entry in listed(folder) if decode(entry.read(), 1000).pixels.size}
    assert decoded == {path.name for path in folder.iterdir()}
    assert {"image01137.jpg", "8bit-sRGB.avif", "denali.webp", "DudleyLeavittUtah.tiff"} <= decoded
