import io

import pytest
from PIL import Image


def test_a_raw_upload_takes_its_fields_from_the_query_and_comes_back_byte_for_byte(api, town):
    shot = town.photos[0]
    fields = {"id": "trip/007 é?", "title": "Dusk", "tags": "a;b", "owner": "ann", "latitude": 1.5, "longitude": -2}
    reply = api.post("/v1/photos", content=shot.jpeg, params=fields)
    photo = reply.json()
    assert (reply.status_code, photo.pop("outcome")) == (201, "added")
    assert (photo["id"], photo["title"], photo["tags"], photo["owner"]) == ("trip/007 é?", "Dusk", ["a", "b"], "ann")
    assert (photo["location"], (photo["width"], photo["height"])) == ({"latitude": 1.5, "longitude": -2}, shot.size)
    path = "/v1/photos/trip%2F007%20%C3%A9%3F"
    assert api.ask("GET", path) == photo
    original = api.get(f"{path}/original")
    assert (original.content, original.headers["content-type"]) == (shot.jpeg, "image/jpeg")
    thumbnail = Image.open(io.BytesIO(api.get(photo["thumbnail"]).content))
    assert thumbnail.width < shot.size[0]
    assert thumbnail.width / thumbnail.height == pytest.approx(shot.size[0] / shot.size[1], abs=0.01)


def test_a_form_upload_takes_repeated_tags(api, town):
    form = {"id": "a", "tags": ["Paris, Texas", "night"], "private": "yes"}
    photo = api.ask("POST", "/v1/photos", files={"image": town.photos[0].jpeg}, data=form)
    assert (photo["id"], photo["tags"], photo["private"]) == ("a", ["Paris, Texas", "night"], True)


def test_uploading_again_changes_only_the_fields_that_are_sent(api, town):
    picture = town.photos[0].jpeg
    first = api.upload(picture, title="Old", owner="ann", tags="a")
    again = api.post("/v1/photos", content=picture)
    assert (again.status_code, again.json()) == (200, first | {"outcome": "unchanged"})
    assert api.upload(picture, title="New", tags="") == first | {"outcome": "updated", "title": "New", "tags": []}
    assert len(api.items("/v1/photos")) == 1


def test_pages_hold_every_photo_once_in_order(town_api, town):
    page = town_api.ask("GET", "/v1/photos", params={"limit": 7})
    photos = town_api.items("/v1/photos", limit=13)
    assert page["items"] == photos[:7]
    assert [photo["owner"] for photo in photos] == [shot.owner for shot in town.photos]
    assert town_api.ask("GET", "/v1/photos", params={"limit": len(photos)})["next"] is None


def test_collections_share_nothing(api, town_api, town):
    mine = api.upload(town.queries[0].jpeg)
    assert [photo["id"] for photo in api.items("/v1/photos")] == [mine["id"]]
    assert town_api.get(f"/v1/photos/{mine['id']}").status_code == 404
    for resource in ("photos", "builds", "jobs"):
        theirs = town_api.items(f"/v1/{resource}")[0]["id"]
        assert town_api.get(f"/v1/{resource}/{theirs}").status_code == 200
        assert api.get(f"/v1/{resource}/{theirs}").status_code == 404
    published = {each["id"]: each["published"] for each in api.items("/v1/collections")}
    assert published[api.params["collection"]] is None
    assert published["default"] == town_api.items("/v1/builds")[0]["id"]
