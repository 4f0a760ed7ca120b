import zipfile

import pytest

from iconoid.errors import InvalidInput, NotFound, TooLarge
from iconoid.recognition.measures import Truth
from iconoid.sources import label_lists
from iconoid.sources.label_lists import open_labels, read_labels


def truths(text):
    return {
        file: (sorted(each.shown), sorted(each.allowed - each.shown)) for file, each in read_labels(text.encode())[0]
    }


@pytest.mark.parametrize(
    "text",
    [
        "file,landmark\nq/a.jpg,Old Mill\nq/b.jpg,Old Mill;Gate\nq/c.jpg,\n",
        '\ufeffMine\r\n\r\nImage;Label\r\nq\\a.jpg; Old  Mill\r\n;\r\nq\\b.jpg;"old-mill; Gate"\r\nq\\c.jpg;None\r\n',
        "notes\tLandmarks\tFile name\n\tOld Mill\tq/a.jpg\n\tOLD MILL\tq/b.jpg\n\tGate\tq/b.jpg\nblurred\t-\tq/c.jpg",
    ],
)
def test_a_list_means_the_same_however_it_was_saved(text):
    assert truths(text) == {"q/a.jpg": (["Old Mill"], []), "q/b.jpg": (["Gate", "Old Mill"], []), "q/c.jpg": ([], [])}


def test_a_kind_says_whether_any_name_is_right():
    rows = "file,kind,landmarks,also_allowed\na,known,mill,gate\nb,unseen,tower,\nc,unlabelled,,gate\nd,church,abbey,"
    assert truths(rows) == {"a": (["mill"], ["gate"]), "b": ([], ["tower"]), "c": ([], ["gate"]), "d": (["abbey"], [])}
    assert [label.truth.labelled for label in read_labels(rows.encode())[0]] == [True, True, False, True]


def test_a_bad_row_is_named_and_a_bad_list_is_refused(monkeypatch):
    labels, refusals = read_labels(b"file,landmark\na.jpg,Christ Church, Oxford\n,Gate\nb.jpg,Gate\nc.jpg,Gate")
    assert (len(labels), [each.origin for each in refusals]) == (2, ["line 2", "line 3"])
    for data, cause in (b"a.jpg,Gate", "column named landmark"), (b"landmark\nGate", "line 2: the row names no file"):
        with pytest.raises(InvalidInput, match=cause):
            read_labels(data)
    monkeypatch.setattr(label_lists, "LABELS", 1)
    with pytest.raises(TooLarge):
        read_labels(b"file,landmark\na,Gate\nb,Gate")


def test_a_zip_gives_its_one_list_and_the_files_beside_that(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "labels", "w") as archive:
        archive.writestr("set/photos.csv", "file,tags\na.jpg,gate")
        archive.writestr("set/truth.csv", "file,landmark\n./A.jpg,Gate")
        archive.writestr("set/a.jpg", "pixels")
    with open_labels(path, beside=False) as listed:
        assert listed.labels == [("./A.jpg", Truth(frozenset(["Gate"]), frozenset(["Gate"])))]
        assert listed.read("./A.jpg") == b"pixels"
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("old.csv", "file,landmark\na.jpg,Mill")
    with pytest.raises(InvalidInput, match=r"has old\.csv, set/truth\.csv"), open_labels(path, beside=False):
        pass


def test_an_uploaded_list_reads_no_file_of_this_machine(tmp_path):
    (path := tmp_path / "labels").write_text("file,landmark\nlabels,Gate")
    with open_labels(path, beside=True) as listed:
        assert listed.read("labels")
    with open_labels(path, beside=False) as listed, pytest.raises(NotFound):
        listed.read(str(path))
