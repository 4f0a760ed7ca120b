import io

import pytest
from PIL import Image

from benchmarks.facades import PLANTED
from tests.installations import DATABASES, on_database


def subject_of(detail):
    return detail["iconoid"]["photo"].rpartition(" ")[0]


class Hall:
    """The wall's landmark on a server."""

    def __init__(self, api):
        (landmark,) = api.items("/v1/landmarks")
        self.api, self.id, self.path = api, landmark["id"], f"/v1/landmarks/{landmark['id']}"

    def tree(self, **params):
        return {subject_of(each): each for each in self.api.items(f"{self.path}/details", **params)}

    def refer(self, picture, caption, **fields):
        return self.api.ask("POST", "/v1/references", content=picture, params={"caption": caption, **fields})

    def detail_in(self, picture, **params):
        return self.api.recognize(picture, **params)[0]["detail"]


@pytest.fixture(scope="module")
def hall(built_wall):
    """Only read it."""
    with built_wall.serve() as api:
        yield Hall(api)


@pytest.fixture(params=DATABASES)
def changing(request, built_wall, tmp_path):
    with built_wall.copy(tmp_path, **on_database(request, request.param)).serve() as api:
        yield Hall(api)


def test_planted_details_stand_under_their_parents_with_zoom_and_outline(hall):
    tree = hall.tree(limit=3)
    assert tree.keys() == {"Wall", *PLANTED} and tree["Wall"]["parent"] is tree["Wall"]["outline"] is None
    for name, planted in PLANTED.items():
        detail, parent = tree[name], tree[planted.parent or "Wall"]
        assert (detail["parent"], detail["motion"]["kind"]) == (parent["id"], "zoom")
        assert list(tree).index(subject_of(parent)) < list(tree).index(name)
        zoom = planted.zoom / (PLANTED[planted.parent].zoom if planted.parent else 1)
        assert 0.6 < detail["motion"]["zoom"] / zoom < 1.6
        photos = hall.api.items(f"{hall.path}/details/{detail['id']}/photos")
        assert photos[0]["id"] == detail["iconoid"]["photo"] and len(photos) == detail["photos"] >= 3
        assert all(photo["id"].startswith(name) for photo in photos)
    middles = {
        name: [sum(p[axis] for p in tree[name]["outline"]) / len(tree[name]["outline"]) for axis in "xy"]
        for name in PLANTED
    }
    assert middles["Clock"][0] < middles["Rose window"][0] < middles["Badge"][0]
    assert middles["Clock"][1] < middles["Portal"][1] and middles["Rose window"][1] < middles["Relief"][1]


def test_tags_name_the_details_that_they_set_apart(hall):
    named = {name: (each["path"], each["named_by"]) for name, each in hall.tree().items() if each["name"]}
    assert named == {name: (["Painted Hall", name], "tags") for name in ("Portal", "Clock")}


def test_a_new_photo_gets_the_detail_that_it_frames(hall, wall):
    tree = hall.tree()
    assert {name: hall.detail_in(wall.shoot(name))["id"] for name in PLANTED} == {n: tree[n]["id"] for n in PLANTED}
    assert hall.detail_in(wall.shoot("Clock", 2)) == {
        "id": tree["Clock"]["id"],
        "name": "Clock",
        "path": tree["Clock"]["path"],
    }
    assert hall.detail_in(wall.shoot(None)) is None


def test_the_summary_outlines_every_detail_and_zooms_in(hall):
    tree, summary = hall.tree(), hall.api.ask("GET", f"{hall.path}/summary")
    assert (summary["view"], summary["photo"]) == (tree["Wall"]["id"], tree["Wall"]["iconoid"])
    marked = {each["id"]: each for each in summary["details"]}
    assert marked.keys() == {tree[name]["id"] for name in PLANTED}
    assert marked[tree["Clock"]["id"]]["outline"] == tree["Clock"]["outline"]
    assert sorted(each["label"] for each in marked.values()) == [*"12345", "Clock", "Portal"]

    picture = Image.open(io.BytesIO(hall.api.get(summary["picture"]).content))
    corner, scale = tree["Clock"]["outline"][0], picture.width / summary["photo"]["width"]
    around = picture.crop([round(corner[axis] * scale) + step for step in (-4, 4) for axis in "xy"])
    assert picture.format == "PNG" and (255, 214, 10) in [colour for _, colour in around.getcolors()]

    closer = hall.api.ask("GET", f"{hall.path}/summary", params={"view": tree["Portal"]["id"]})
    assert closer["title"] == "Painted Hall › Portal"
    assert {each["id"] for each in closer["details"]} == {tree["Saint"]["id"], tree["Arms"]["id"]}


def test_bad_requests_name_their_cause(hall, wall):
    clock, picture = f"{hall.path}/details/{hall.tree()['Clock']['id']}", wall.photos["Clock 0"]
    for reply, status, cause in (
        (hall.api.get(f"{hall.path}/details/dt_0"), 404, "no detail"),
        (hall.api.get("/v1/landmarks/lm_0/summary.png"), 404, "no landmark"),
        (hall.api.patch(f"{hall.path}/details/dt_0", json={"name": "Dome"}), 404, "no detail"),
        (hall.api.patch(clock, json={}), 400, "nothing to change"),
        (hall.api.patch(clock, json={"names": {"german!": "Uhr"}}), 400, "language tag"),
        (hall.api.post("/v1/references", content=picture), 400, "needs a caption"),
        (hall.api.post("/v1/references", content=b"text", params={"caption": "Dome"}), 400, "not a picture"),
        (hall.api.delete("/v1/references/absent"), 404, "no reference"),
        (hall.api.get("/v1/references", params={"collection": "absent"}), 404, "no collection"),
    ):
        assert reply.status_code == status and cause in reply.json()["detail"]


def test_names_ids_and_trees_follow_references_edits_rebuilds_and_deletions(changing, wall, town):
    hall, api, before = changing, changing.api, changing.tree()
    saint = hall.refer(wall.shoot("Saint", 3), "Saint Odile", language="en", id="a/saint.jpg")
    assert (saint["status"], saint["detail"]["path"]) == ("naming", ["Painted Hall", "Portal", "Saint Odile"])
    hall.refer(wall.shoot("Saint", 3), "Santa Otília", language="pt", id="a/saint.jpg")
    assert hall.detail_in(wall.shoot("Saint"), language="pt-BR")["name"] == "Santa Otília"
    assert hall.refer(wall.shoot(None, 3), "West front")["detail"]["id"] == before["Wall"]["id"]
    assert hall.detail_in(wall.shoot("Saint"))["path"] == ["Painted Hall", "West front", "Portal", "Saint Odile"]
    stranger = hall.refer(town.strangers[0].jpeg, "Lantern")
    assert stranger["status"] == "no_match" and api.items("/v1/references", unplaced=True) == [stranger]
    assert len(api.items("/v1/references", limit=1)) == 3
    wanted = {subject_of(each): each["under"]["name"] for each in api.items("/v1/references/wanted", limit=2)}
    assert wanted == dict.fromkeys(PLANTED.keys() - {"Saint"}, "West front") | {"Arms": "Portal"}

    clock = f"{hall.path}/details/{before['Clock']['id']}"
    edited = api.ask("PATCH", clock, json={"name": "Great Clock", "names": {"de": "Große Uhr"}})
    assert (edited["name"], edited["named_by"]) == ("Great Clock", "admin")
    assert hall.detail_in(wall.shoot("Clock"))["name"] == "Great Clock"
    for seed in (4, 5):
        api.upload(wall.shoot("Clock", seed), id=f"Clock {seed}")
    api.build()
    after = hall.tree(language="de")
    assert {name: each["id"] for name, each in after.items()} == {name: each["id"] for name, each in before.items()}
    assert (after["Clock"]["name"], after["Clock"]["photos"]) == ("Große Uhr", before["Clock"]["photos"] + 2)
    assert after["Saint"]["name"] == "Saint Odile"
    api.ask("POST", f"/v1/edits/{edited['edit']}/undo")
    assert api.delete("/v1/references/a/saint.jpg").status_code == 204
    assert [hall.tree()[name]["name"] for name in ("Clock", "Saint")] == ["Clock", None]

    # The wall gets another Iconoid; the portal is left with too few photos, and hands its details up.
    cover = after["Wall"]["iconoid"]["photo"]
    api.ask("PATCH", f"/v1/photos/{cover}", json={"private": True})
    for number in (0, 1):
        assert api.delete(f"/v1/photos/Portal {number}").is_success
    left, summary = hall.tree(), api.ask("GET", f"{hall.path}/summary")
    assert "Portal" not in left and left["Saint"]["parent"] == before["Wall"]["id"]
    assert summary["photo"]["photo"] != cover and len(summary["details"]) == len(PLANTED) - 1

    split = api.ask("POST", f"{hall.path}/split", json={"photos": [f"Badge {number}" for number in range(4)]})
    (badge,) = api.items(f"/v1/landmarks/{split['id']}/details")
    assert (badge["id"], badge["parent"]) == (before["Badge"]["id"], None) and "Badge" not in hall.tree()
