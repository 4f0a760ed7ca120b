import io
import json
import socket
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image

from iconoid.vision.boxes import agreement
from tests.installations import Site, wait_for

PATH = "/v1/common-landmark"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("common"), cores=2)
    with site.serve() as client:
        client.site = site
        yield client


def form(*pictures):
    return [("images", (f"{place}.jpg", data)) for place, data in enumerate(pictures)]


def key_of(server, **fields):
    return server.ask("POST", "/v1/keys", json={"scope": "recognize", **fields})["key"]


def on_its_side(shot):
    """Twice as large, and upright only by its tag."""
    picture, exif = Image.open(io.BytesIO(shot.jpeg)).resize([2 * side for side in shot.size]), Image.Exif()
    exif[0x0112] = 6
    picture.transpose(Image.Transpose.ROTATE_90).save(file := io.BytesIO(), "JPEG", exif=exif)
    return file.getvalue()


@pytest.mark.parametrize("how", [{}, {"data": {"method": "regions"}}], ids=["default", "regions"])
def test_a_set_is_answered_in_order_past_bad_files_with_no_build_and_nothing_stored(server, mixed, how):
    name, shots = mixed
    files = form(b"", on_its_side(shots[1]), shots[4].jpeg, shots[3].jpeg[:900], shots[3].jpeg, shots[5].jpeg)
    stored = set(server.site.data.rglob("*"))
    items = server.holding(key_of(server)).ask("POST", PATH, files=files, **how)["items"]

    assert [each["file"] for each in items] == [f"{place}.jpg" for place in range(6)]
    assert [each["shows"] for each in items] == [False, True, False, False, True, True]
    assert [each["error"] for each in items[:4:3]] == ["the file is empty", "the picture is truncated or damaged"]
    assert items[2] == {"file": "2.jpg", "shows": False, "score": 0, "boxes": [], "pairs": [], "error": None}
    ((x, y, width, height),) = (box.values() for box in items[1]["boxes"])
    assert agreement(np.array([x, y, x + width, y + height]), 2 * np.array(shots[1].shows[name])) >= 0.6
    for pair in items[1]["pairs"]:
        assert {"box": pair["other_box"], "other": 1, "other_box": pair["box"]} in items[pair["other"]]["pairs"]
    assert {pair["other"] for pair in items[1]["pairs"]} == {4, 5}
    assert set(server.site.data.rglob("*")) == stored


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"files": form(b"a")}, "2 to 100 pictures, and this has 1"),
        ({"files": form(*[b"a"] * 101)}, "100"),
        ({"files": [("image", ("a.jpg", b"a"))] * 2}, "-F images=@a.jpg"),
        ({"files": form(b"a", b"b"), "data": {"images": "c.jpg"}}, "-F images=@a.jpg"),
        ({"content": b"a"}, "-F images=@a.jpg"),
        ({"files": form(b"a", b"b"), "params": {"method": "magic"}}, "'matches' or 'regions'"),
    ],
)
def test_a_bad_request_is_told_why(server, sent, cause):
    reply = server.post(PATH, **sent)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]


def test_each_picture_counts_towards_the_rate_limit(server):
    app = server.holding(key_of(server, rate_limit=101))
    assert len(app.ask("POST", PATH, files=form(*[b"a"] * 100))["items"]) == 100
    assert app.post(PATH, files=form(b"a", b"b")).status_code == 429


def test_a_client_with_sets_on_their_way_waits_its_turn_and_holds_up_no_other(server):
    key, files = key_of(server), form(b"a", b"b")
    headers = f"Host: x\r\nAuthorization: Bearer {key}\r\nContent-Type: multipart/form-data; boundary=b"
    with ExitStack() as uploads:

        def refused_beside_another_upload():
            upload = uploads.enter_context(socket.create_connection((server.base_url.host, server.base_url.port)))
            upload.sendall(f"POST {PATH} HTTP/1.1\r\n{headers}\r\nContent-Length: 999\r\n\r\n--b\r\n".encode())
            return server.holding(key).post(PATH, files=files).status_code == 503

        wait_for(refused_beside_another_upload)
        assert server.post(PATH, files=files).status_code == 200
    wait_for(lambda: server.holding(key).post(PATH, files=files).status_code == 200)


def test_the_command_prints_and_draws_and_keeps_no_data(site, mixed, tmp_path):
    files = [tmp_path / folder / "photo.jpg" for folder in "abcd"]
    for file, place in zip(files, (1, 4, 3), strict=False):
        file.parent.mkdir()
        file.write_bytes(mixed[1][place].jpeg)
    done = site.run("common", *files, "--draw", tmp_path / "drawn", status=1)
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["shows", "yes", "no", "yes", "refused:"]
    assert "1 of 4 files could not be read" in done.stderr
    assert sorted(file.name for file in (tmp_path / "drawn").iterdir()) == ["001-photo.png", "003-photo.png"]
    assert (np.asarray(Image.open(tmp_path / "drawn/001-photo.png")) == (255, 214, 10)).all(axis=2).sum() > 1000

    items = json.loads(site.run("common", *files[:2], "--json", "--method=regions").stdout)["items"]
    assert [(each["file"], each["shows"]) for each in items] == [(str(file), False) for file in files[:2]]
    assert not site.data.exists()
