import base64
import io
import json

import pytest
from PIL import Image
from sqlalchemy import select

from benchmarks.hardships import as_jpeg
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.evaluations import trials
from iconoid.errors import InvalidInput, NotFound
from iconoid.services.evaluation.report import report_of
from iconoid.services.evaluation.results import read_results
from iconoid.services.evaluation.starting import start_evaluation
from iconoid.services.importing import add_photo
from iconoid.services.keys import OPERATOR
from iconoid.services.landmarks import Catalogs
from iconoid.services.photos import Choice, change_photos, delete_photos
from iconoid.services.records import Records
from iconoid.sources.forwarding import entry_of
from tests.installations import DATABASES, on_database, query_of, run_jobs, views_of, write_manifest

MARKUP = "<b>Mill</b>"


def labels_in(folder, labelled):
    for name, (picture, _) in labelled.items():
        if picture is not None:
            (folder / name).write_bytes(picture)
    return write_manifest(folder / "labels.csv", [{"file": n, "landmark": label} for n, (_, label) in labelled.items()])


def evaluate(installation, path):
    job = start_evaluation(installation, DEFAULT, path, []).id
    run_jobs(installation)
    return job


def job_files(installation):
    return list(installation.storage.keys(f"{DEFAULT}/jobs"))


@pytest.mark.parametrize("database", DATABASES)
def test_a_report_has_the_figures_and_mistakes_of_the_photos_that_are_left(
    request, built_town, town, tmp_path, database
):
    installation = built_town.copy(tmp_path / "copy", **on_database(request, database)).open()
    first, second = (building.name for building in town.buildings[:2])
    members, other = views_of(town, first)[:2], views_of(town, second)[0]
    labelled = {
        "right.jpg": (query_of(town, first).jpeg, first.upper()),
        "mislabelled.jpg": (mislabelled := query_of(town, second).jpeg, MARKUP),
        "stranger.jpg": (town.strangers[-1].jpeg, ""),
        "same-file.jpg": (members[0].jpeg, first),
        "same-pixels.jpg": (members[1].jpeg + b"metadata", first),
        "own-mislabelled.jpg": (other.jpeg, first),
        "text.jpg": (b"not a picture", first),
        "absent.jpg": (None, first),
    }
    job = evaluate(installation, labels_in(tmp_path, labelled))

    def state():
        results = read_results(installation, DEFAULT, job)
        return results, report_of(Catalogs(installation), results)

    results, page = state()
    (build,) = results.builds
    new, own = build.new_photos, build.own_photos
    assert (new.known, new.good_1, new.wrong_names, new.strangers, new.false_names) == (2, 0.5, 1, 1, 0)
    assert (own.known, own.wrong_names, build.purity, build.recall) == (3, 1, 1, 2 / 3)
    assert new.mean_average_precision == 1
    assert 0 < build.indexed_views * 10_000 < build.index_bytes
    assert {each["origin"] for each in results.job.report["refusals"]} == {"text.jpg", "absent.jpg"}
    assert (job_files(installation), [row.source for row in results.rows if row.thumbnail]) == ([], ["mislabelled.jpg"])
    assert (MARKUP in page, "&lt;b&gt;Mill" in page, page.count("<svg"), page.count("<img")) == (False, True, 2, 4)

    records = Records(installation, DEFAULT)
    (photo,) = [each for each in records.photos(None, 1000).rows if each.number == results.rows[-1].photo]
    assert (thumbnail := base64.b64encode(records.thumbnail(photo)).decode()) in page
    change_photos(installation, DEFAULT, Choice([photo.id]), {"private": True})
    results, page = state()
    assert (results.builds[0].own_photos.known, thumbnail in page, "own-mislabelled" in page) == (2, False, False)

    imported, _ = add_photo(installation, DEFAULT, entry_of({}, mislabelled), OPERATOR, False)
    delete_photos(installation, DEFAULT, Choice([photo.id, imported.id]))
    assert "<img" not in state()[1]
    run_jobs(installation)
    with installation.database.read() as connection:
        assert not [each for each in connection.scalars(select(trials.c.source)) if "mislabelled" in each]


def test_neither_a_photo_nor_its_copy_is_recognised_by_itself(town_copy, town, tmp_path):
    installation, picture = town_copy.open(), town.strangers[0].jpeg
    add_photo(installation, DEFAULT, entry_of({"id": "only", "landmark": "Folly"}, picture), OPERATOR, False)
    town_copy.run("build")
    copy = Image.open(io.BytesIO(picture))
    copy = as_jpeg(copy.resize((copy.width * 3 // 4, copy.height * 3 // 4)))
    path = labels_in(tmp_path, {"only": (None, "Folly"), "copy.jpg": (copy, "Folly")})
    assert "Folly" in town_copy.run("recognize", tmp_path / "copy.jpg").stdout
    done = town_copy.run("evaluate", path, "--json", "--report", tmp_path / "report.html")
    (build,) = json.loads(done.stdout)["builds"]
    assert [(build[each]["known"], build[each]["ok_3"]) for each in ("own_photos", "new_photos")] == [(1, 0), (1, 0)]
    assert "No answer: 2" in (tmp_path / "report.html").read_text()


def test_what_cannot_be_evaluated_is_refused_at_once(town_copy, tmp_path):
    installation, path = town_copy.open(), labels_in(tmp_path, {"absent.jpg": (None, "Mill")})
    for builds, error, cause in (
        ([], InvalidInput, "absent.jpg: there is no such file, and no photo with this id"),
        (["drafts"], NotFound, "has no drafts"),
        (["published", "build_0"], NotFound, "no build 'build_0'"),
    ):
        with pytest.raises(error, match=cause):
            start_evaluation(installation, DEFAULT, path, builds)
