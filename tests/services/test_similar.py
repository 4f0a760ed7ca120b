import hashlib
import json

import numpy as np

from iconoid.catalog.collections import DEFAULT
from iconoid.recognition.index import Index
from iconoid.services.build.gallery import GALLERY
from iconoid.services.landmarks import Catalogs
from iconoid.services.photos import Choice, change_photos, delete_photos
from iconoid.services.records import Records
from iconoid.services.similar import Gallery, similar_to_photo, similar_to_picture
from iconoid.storage import layout
from tests.installations import query_of, run_jobs


def digest(shot):
    return hashlib.sha256(shot.jpeg).hexdigest()


def test_matches_come_first_and_show_the_same_building(town_api, town):
    name, shots = town.buildings[0].name, {digest(shot): shot for shot in town.photos}
    found = town_api.ask("POST", "/v1/photos/similar", content=query_of(town, name).jpeg, params={"limit": 50})["items"]
    kinds, inliers = [each["evidence"] for each in found], [each["inliers"] for each in found if each["inliers"]]
    assert (len(found), kinds[0], kinds[-1]) == (50, "exact", "none")
    assert (kinds, inliers) == (sorted(kinds, key=["exact", "coarse", "none"].index), sorted(inliers, reverse=True))
    assert all(name in shots[each["sha256"]].shows for each in found if each["inliers"])

    first, *others = town_api.items(f"/v1/photos/{found[0]['id']}/similar", limit=5)
    assert (first["evidence"], len(others), name in shots[first["sha256"]].shows) == ("exact", 4, True)
    assert found[0]["id"] not in [each["id"] for each in (first, *others)]
    assert town_api.get("/v1/photos/absent/similar").status_code == 404
    assert town_api.post("/v1/photos/similar", content=b"text").status_code == 400


def test_a_photo_of_no_landmark_is_found_until_it_is_private_and_erased_once_deleted(town_copy, town, tmp_path):
    installation, clutter = town_copy.open(), next(shot for shot in town.photos if not shot.shows)
    (tmp_path / "a.jpg").write_bytes(clutter.jpeg)
    (best,) = json.loads(town_copy.run("similar", tmp_path / "a.jpg", "--limit=1", "--json").stdout)["items"]
    assert best["sha256"] == digest(clutter)

    change_photos(installation, DEFAULT, chosen := Choice([best["id"]]), {"private": True})
    assert best["id"] not in [each.photo.id for each in similar_to_picture(installation, DEFAULT, clutter.jpeg, 1000)]
    assert similar_to_photo(installation, DEFAULT, best["id"], 3)

    build = Catalogs(installation).current(DEFAULT).build
    (view,) = Gallery(installation, DEFAULT, build).views_of_photo(Records(installation, DEFAULT).photo(best["id"]))

    def likeness():
        index = Index.from_bytes(installation.storage.get(layout.build_file(DEFAULT, build, GALLERY)))
        return np.max(index.shortlist.search(view.embedding[None], 1)[0])

    assert likeness() > 0.99
    delete_photos(installation, DEFAULT, chosen)
    run_jobs(installation)
    assert likeness() < 0.99
