import io

import numpy as np
from PIL import ExifTags, Image, ImageOps

from iconoid.demo.buildings import NEIGHBOURS
from iconoid.geo import metres_between
from iconoid.vision.boxes import agreement
from tests.installations import query_of, views_of

FAR = {"latitude": -33.9, "longitude": 151.2}


def names(answers):
    return [answer["name"] for answer in answers]


def fit(box, truth):
    return agreement(np.array([box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]), np.array(truth))


def as_jpeg(image, **options):
    image.save(file := io.BytesIO(), "JPEG", quality=90, **options)
    return file.getvalue()


def panorama(*shots):
    """Side by side, each in a square of 600 pixels."""
    strip = Image.new("RGB", (600 * len(shots), 600))
    for place, shot in enumerate(shots):
        strip.paste(ImageOps.pad(Image.open(io.BytesIO(shot.jpeg)), (600, 600), color="grey"), (600 * place, 0))
    return as_jpeg(strip)


def square_of(box):
    return (box["x"] + box["width"] / 2) // 600


def test_new_views_get_their_names_boxes_and_positions(town_api, town):
    positions, fits = {building.name: building.position for building in town.buildings}, []
    for shot in town.queries:
        answers = town_api.recognize(shot.jpeg)
        assert sorted(names(answers), key=str) == sorted(shot.shows), shot.file
        for answer in answers:
            assert 0.5 < answer["score"] <= 1
            assert metres_between(tuple(answer["location"].values()), positions[answer["name"]]) < 100
            fits.append(fit(answer["box"], shot.shows[answer["name"]]))
    assert min(fits) > 0.3
    assert np.mean(fits) > 0.6


def test_two_neighbours_in_one_photo_are_both_named_best_first(town_api, town):
    reply = town_api.ask("POST", "/v1/recognize", files={"image": query_of(town, *NEIGHBOURS).jpeg})
    first, second = reply["landmarks"]
    assert {first["name"], second["name"]} == set(NEIGHBOURS)
    assert first["score"] >= second["score"]
    assert reply["build"] == town_api.items("/v1/builds")[0]["id"]


def test_strangers_get_no_answer(town_api, town):
    assert [shot.file for shot in town.strangers if town_api.recognize(shot.jpeg)] == []


def test_the_box_is_in_pixels_of_the_full_upright_picture(town_api, town):
    shot, exif = query_of(town, "Clock Tower"), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = ImageOps.scale(Image.open(io.BytesIO(shot.jpeg)), 4).transpose(Image.Transpose.ROTATE_90)
    (answer,) = town_api.recognize(as_jpeg(stored, exif=exif))
    assert fit(answer["box"], np.multiply(shot.shows["Clock Tower"], 4)) > 0.5


def test_a_position_far_away_rules_a_landmark_out(town_api, town):
    picture = query_of(town, "Clock Tower").jpeg
    assert town_api.recognize(picture, **FAR) == []
    assert town_api.ask("POST", "/v1/recognize", files={"image": picture}, data=FAR)["landmarks"] == []
    assert names(town_api.recognize(picture, **FAR, accuracy=20_000_000)) == ["Clock Tower"]


def test_a_position_nearby_favours_a_landmark_and_zero_zero_is_none(town_api, town):
    picture = query_of(town, "Heron Inn").jpeg
    (plain,) = town_api.recognize(picture)
    assert town_api.recognize(picture, latitude=0, longitude=0) == [plain]
    assert town_api.recognize(picture, latitude="", longitude="") == [plain]
    (near,) = town_api.recognize(picture, **plain["location"])
    assert near["score"] > plain["score"] or plain["score"] == near["score"] == 1


def test_a_panorama_names_each_landmark_where_it_is(town_api, town):
    hall, tower = query_of(town, "Turquoise Hall"), query_of(town, "Clock Tower")
    answers = town_api.recognize(panorama(town.strangers[-1], hall, *town.strangers[-3:-1], tower))
    assert {answer["name"]: square_of(answer["box"]) for answer in answers} == {"Turquoise Hall": 1, "Clock Tower": 4}


def test_bare_photos_and_a_panorama_give_unnamed_landmarks_that_no_position_rules_out(api, town):
    last, *halls = views_of(town, "Turquoise Hall")
    for shot in halls + views_of(town, "Maritime Museum"):
        api.upload(shot.jpeg)
    api.upload(panorama(*town.strangers[-2:], last, town.strangers[-3]), id="wide")
    summary = api.build()["summary"]
    assert (summary["landmarks"], summary["named"]) == (2, 0)
    (answer,) = api.recognize(query_of(town, "Turquoise Hall").jpeg, **FAR)
    assert (answer["name"], answer["location"]) == (None, None)
    photos = {photo["id"]: photo for photo in api.items(f"/v1/landmarks/{answer['id']}/photos")}
    assert square_of(photos["wide"]["box"]) == 2
    assert api.recognize(query_of(town, "Clock Tower").jpeg) == []  # which only the default collection knows
