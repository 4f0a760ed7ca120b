"""The words engine, and builds of different engines side by side."""

import numpy as np
import pytest
from sqlalchemy import select

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.features import views
from iconoid.errors import NotBuilt
from iconoid.retrieval.word_index import WordIndex
from iconoid.services import collections
from iconoid.services.build import history
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.chores import builds as build_chores
from iconoid.services.details.references import Caption, References
from iconoid.services.engines import ENGINES
from iconoid.services.engines.words import WORDS
from iconoid.services.evaluation.results import read_results
from iconoid.services.evaluation.starting import start_evaluation
from iconoid.services.photos import Choice, change_photos
from iconoid.services.similar import similar_to_photo, similar_to_picture
from iconoid.storage import layout
from tests.api.test_overlays import with_logo
from tests.installations import query_of, step, views_of
from tests.services.test_deletion import Album, entry
from tests.services.test_evaluation import labels_in

HALL = "Turquoise Hall"


@pytest.fixture
def album(site, town):
    album = Album(site)
    shots = views_of(town, HALL)[:5]
    album.take(*(entry(shot.jpeg, id=str(n), owner=f"visitor-{n}", tags=HALL) for n, shot in enumerate(shots)))
    return album


def build(album, **options):
    job = start_build(album.installation, DEFAULT, BuildOptions(**options))
    album.run()
    return job.subject


def engines_with_features(album):
    with album.installation.database.read() as connection:
        stored = set(connection.scalars(select(views.c.fingerprint)))
    assert stored == {key.split("/")[2] for key in album.keys(layout.FEATURES)}
    return {name for name, engine in ENGINES.items() if engine.fingerprint() in stored}


def test_everything_works_on_a_machine_that_cannot_get_a_model(site, town, tmp_path):
    site.settings |= {"model_dir": tmp_path / "no-model", "cache_dir": tmp_path / "cache", "cores": 1}
    hall, other = query_of(town, HALL), town.strangers[0]
    with site.serve() as api:
        for number, shot in enumerate(shots := views_of(town, HALL)[:8]):
            api.upload(with_logo(shot), id=f"hall-{number}", tags=HALL)
        for number, shot in enumerate(town.strangers[-5:-1]):
            api.upload(with_logo(shot), id=f"stranger-{number}")
        api.ask("POST", "/v1/references", content=shots[0].jpeg, params={"caption": "Front"})
        assert api.build(engine="words")["summary"]["landmarks"] == 1

        (found,) = api.recognize(hall.jpeg, explain=True)
        assert (found["name"], found["matches"][0]["evidence"]) == (HALL, "exact")
        assert api.recognize(other.jpeg) == api.recognize(with_logo(town.strangers[-1])) == []
        assert api.get(api.items("/v1/overlays")[0]["evidence"]).is_success
        assert api.items("/v1/photos/hall-0/similar")[0]["id"].startswith("hall")

        job = api.finished(api.ask("POST", "/v1/annotations", files=[("image", ("query.jpg", hall.jpeg))]))
        assert api.items(f"/v1/annotations/{job['id']}/results")[0]["landmarks"][0]["name"] == HALL

        api.upload(other.jpeg, id="chapel")
        declared = api.ask("POST", "/v1/landmarks", json={"photos": ["chapel"], "name": "Chapel"})
        api.finished({"id": declared["job"]})
        assert [each["name"] for each in api.recognize(other.jpeg)] == ["Chapel"]
    (query := tmp_path / "query.jpg").write_bytes(hall.jpeg)
    assert HALL in site.run("recognize", query).stdout
    assert "none is needed" in site.run("doctor").stdout
    site.run("export", "colmap", found["id"], tmp_path / "colmap")
    assert not list(tmp_path.glob("cache/*.onnx"))


def test_a_build_answers_with_its_own_engine_for_as_long_as_it_is_kept(album, town):
    query, installation = query_of(town, HALL).jpeg, album.installation
    build(album)
    References(album.recognition, DEFAULT).add(views_of(town, HALL)[0].jpeg, Caption({"": "Front"}))
    start_build(installation, DEFAULT, BuildOptions(engine="words"))
    while step(installation):
        assert album.ask(query) == [HALL]
    album.take(entry(town.strangers[0].jpeg, landmark="Chapel"))
    build(album, engine="words")

    collections.sweep_collection(installation, DEFAULT)
    album.run()
    assert engines_with_features(album) == {"dinov2", "words"}
    for _ in range(2):
        history.roll_back(installation, DEFAULT)
    build_chores.run(installation)
    album.run()
    assert album.recognition.prepare(DEFAULT)[1].engine is ENGINES["dinov2"]
    assert (album.ask(query), album.ask(town.strangers[0].jpeg)) == ([HALL], ["Chapel"])

    build(album, engine="words")
    history.prune(installation, DEFAULT, keep=1)
    album.run()
    assert (engines_with_features(album), album.ask(query)) == ({"words"}, [HALL])


def test_the_words_engine_finds_similar_photos_and_is_evaluated_beside_the_default(album, town, tmp_path):
    installation, query, other = album.installation, query_of(town, HALL).jpeg, town.strangers[0].jpeg
    album.take(entry(other, id="other"))
    builds = [build(album), build(album, engine="words")]

    found = similar_to_picture(installation, DEFAULT, query, 10)
    assert {each.photo.id for each in found if each.evidence == "exact"} == set("01234")
    assert similar_to_picture(installation, DEFAULT, other, 1)[0].photo.id == "other"
    change_photos(installation, DEFAULT, Choice(["1"]), {"private": True})
    assert {each.photo.id for each in similar_to_photo(installation, DEFAULT, "0", 3)} == set("234")

    labelled = {"new.jpg": (query, HALL), "stranger.jpg": (town.strangers[-1].jpeg, "")}
    labelled |= dict.fromkeys("0234", (None, HALL)) | {"other": (None, "")}
    job = start_evaluation(installation, DEFAULT, labels_in(tmp_path, labelled), builds).id
    album.run()
    default, words = read_results(installation, DEFAULT, job).builds
    assert (default.title, words.title, words.purity, words.recall) == ("defaults", "published engine=words", 1, 1)
    for figures, known in (words.new_photos, 1), (words.own_photos, 4):
        assert (figures.known, figures.good_1, figures.mean_average_precision) == (known, 1, 1)
        assert (figures.strangers, figures.false_names) == (1, 0)


@pytest.mark.parametrize("options", [{}, {"ranking": "ransac", "descriptor_filter": "mssc", "filter_side": "both"}])
def test_a_deleted_photo_leaves_the_words_index_and_a_lost_index_is_reported(album, town, options):
    key = layout.build_file(DEFAULT, build(album, engine="words", **options), WORDS)
    storage, query = album.installation.storage, query_of(town, HALL).jpeg
    before = WordIndex.from_bytes(storage.get(key))
    assert (len(before.file.rows) < 2500) == bool(before.query_filter) == bool(options)
    album.delete("0")
    album.run()
    assert len(np.unique(WordIndex.from_bytes(storage.get(key)).file.rows)) == len(before.views) - 1
    assert not [key for key in album.keys(layout.BUILDS) if "/bags/" in key]
    assert album.ask(query) == [HALL]
    storage.delete(key)
    with pytest.raises(NotBuilt, match="is missing"):
        Album(album.site).ask(query)
