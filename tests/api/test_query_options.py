import base64
import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter

from benchmarks.hardships import as_jpeg
from iconoid.demo.buildings import NEIGHBOURS
from tests.hosting import hosting
from tests.installations import query_of


def taken_in_sydney(jpeg):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {1: "S", 2: (33.0, 51.0, 0.0), 3: "E", 4: (151.0, 12.0, 0.0)}
    Image.open(io.BytesIO(jpeg)).save(file := io.BytesIO(), "JPEG", quality=95, exif=exif)
    return file.getvalue()


def test_a_url_in_the_query_a_form_or_json_is_answered_as_its_picture_is(town_api, town):
    picture = query_of(town, "Clock Tower").jpeg
    expected = town_api.ask("POST", "/v1/recognize", content=picture)
    with hosting({"a.jpg": picture}) as site:
        url = {"url": f"{site}/a.jpg"}
        for request in ({"params": url}, {"json": url}, {"files": {"url": (None, url["url"])}}):
            assert town_api.ask("POST", "/v1/recognize", **request) == expected
    assert [found["name"] for found in expected["landmarks"]] == ["Clock Tower"]


def test_a_url_that_gives_no_picture_is_the_querys_fault(town_api):
    with hosting({"a.jpg": b"<html>"}) as site:
        causes = {
            f"{site}/gone.jpg": "could not be downloaded: the server answered 404",
            f"{site}/a.jpg": "not a picture",
            site.replace("127.0.0.1", "localhost"): "ICONOID_FETCH_HOSTS",
            "a.jpg": "must start with http",
        }
        for url, cause in causes.items():
            reply = town_api.post("/v1/recognize", json={"url": url})
            assert (reply.status_code, cause in reply.json()["detail"]) == (400, True), reply.text
        assert "not both" in town_api.post("/v1/recognize", params={"url": site}, content=b"picture").text


def test_limit_and_min_score_cut_the_answers(town_api, town):
    picture = query_of(town, *NEIGHBOURS).jpeg
    best, second = town_api.recognize(picture)
    assert town_api.recognize(picture, limit=1) == [best]
    assert second["id"] not in [found["id"] for found in town_api.recognize(picture, min_score=1)]
    blurred = [as_jpeg(Image.open(io.BytesIO(picture)).filter(ImageFilter.GaussianBlur(size))) for size in (4, 8, 12)]
    guesses = [town_api.recognize(each, min_score=0) for each in blurred]
    assert any(found["score"] < 0.9 for answers in guesses for found in answers)


@pytest.mark.parametrize("name, value", [("limit", 0), ("min_score", 90), ("min_score", "nan"), ("use_exif", "maybe")])
def test_a_bad_option_is_named(town_api, name, value):
    reply = town_api.post("/v1/recognize", params={name: value}, content=b"picture")
    assert (reply.status_code, reply.json()["detail"].partition(":")[0]) == (400, name)


def test_the_photos_own_position_counts_unless_it_is_turned_off_or_overridden(town_api, town):
    picture = taken_in_sydney(query_of(town, "Clock Tower").jpeg)
    assert town_api.recognize(picture) == []
    (found,) = town_api.recognize(picture, use_exif=False)
    assert [each["id"] for each in town_api.recognize(picture, **found["location"])] == [found["id"]]


def test_explain_shows_the_matched_photos_to_admins_alone(town_api, town):
    picture = query_of(town, "Clock Tower").jpeg
    (plain,), (found,) = town_api.recognize(picture), town_api.recognize(picture, explain=True)
    matches = found.pop("matches")
    assert found == plain
    members = {photo["id"] for photo in town_api.items(f"/v1/landmarks/{found['id']}/photos")}
    assert {match["photo"] for match in matches} <= members
    assert matches[0]["inliers"] >= 10
    assert town_api.get(matches[0]["thumbnail"]).status_code == 200
    drawing = Image.open(io.BytesIO(base64.b64decode(matches[0]["correspondences"].partition(",")[2])))
    assert drawing.height == 480 < drawing.width
    assert np.std(drawing) > 10
    app = town_api.holding(town_api.ask("POST", "/v1/keys", json={"scope": "recognize"})["key"])
    assert app.post("/v1/recognize", content=picture, params={"explain": True}).status_code == 403
