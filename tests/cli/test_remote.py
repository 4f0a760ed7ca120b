"""Each command prints the same for a server as for local data."""

import json
import socket

import pytest

from iconoid.cli.remote import Declined, Server
from iconoid.errors import InvalidInput, Unavailable
from iconoid.settings import Settings
from tests.hosting import hosting
from tests.installations import ADMIN_KEY, Client, query_of, views_of, write_manifest

pytestmark = pytest.mark.parametrize("town_api", ["sqlite"], indirect=True)

SIDECAR = """\
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
xmlns:exif="http://ns.adobe.com/exif/1.0/" dc:title="Dusk" dc:subject="hall" exif:GPSLatitude="50,6N"
exif:GPSLongitude="6,12E"/></rdf:RDF>"""


def test_import_and_build(site, town_api, town, tmp_path):
    (album := tmp_path / "photos" / "Best").mkdir(parents=True)
    (folder := tmp_path / "photos" / "Turquoise Hall").mkdir()
    halls = views_of(town, "Turquoise Hall")
    for number, shot in enumerate(halls):
        (folder / f"{number}.jpg").write_bytes(shot.jpeg)
    (folder / "0.jpg.xmp").write_text(SIDECAR)
    (folder / "cut.jpg").write_bytes(halls[0].jpeg[:900])
    (album / "copy.jpg").write_bytes(halls[0].jpeg + b"\0")
    (tmp_path / "listed.jpg").write_bytes(town.strangers[0].jpeg)
    rows = [{"file": "listed.jpg", "id": "a/b", "tags": "x, y;z", "private": "yes"}]
    manifest = write_manifest(tmp_path / "photos.csv", [*rows, rows[0] | {"file": "gone.jpg", "id": "c"}])
    collection, remote = "--collection=remote", f"--url={town_api.base_url}"
    for command in [("import", manifest, folder.parent), ("import", folder.parent), ("build", "--set=min_photos=3")]:
        there = site.run(*command, collection, remote, ICONOID_KEY=ADMIN_KEY, ICONOID_DATA_DIR=tmp_path / "unused")
        assert there.stdout == site.run(*command, collection).stdout
    assert there.stdout.startswith("1 landmark")
    assert not (tmp_path / "unused").exists()
    with Client(town_api.base_url, ADMIN_KEY, collection="remote") as api:
        (copied,) = (photo for photo in api.items("/v1/photos") if photo["title"])
        listed = api.ask("GET", "/v1/photos/a/b")
    assert (copied["title"], set(copied["tags"])) == ("Dusk", {"hall", "Best", "Turquoise Hall"})
    assert copied["location"] == {"latitude": 50.1, "longitude": 6.2}
    assert (listed["tags"], listed["private"]) == (["x, y", "z"], True)


def test_recognize_and_annotate_need_only_a_recognize_key(built_town, town_api, town, tmp_path):
    (tmp_path / "a.jpg").write_bytes(query_of(town, "Clock Tower").jpeg)
    (tmp_path / "b.jpg").write_bytes(b"text")
    key = town_api.ask("POST", "/v1/keys", json={"scope": "recognize"})["key"]
    recognize = "recognize", *sorted(tmp_path.glob("*.jpg")), "--min-score=0.5", "--no-exif", "--json"
    for command, status in [(recognize, 1), (("annotate", tmp_path, "--suggest-position"), 0)]:
        there = built_town.run(*command, f"--url={town_api.base_url}", status=status, ICONOID_KEY=key)
        assert there.stdout == built_town.run(*command, status=status).stdout
        assert "Clock Tower" in there.stdout
    refused = built_town.run("annotate", tmp_path, f"--url={town_api.base_url}", status=1, ICONOID_KEY="wrong")
    assert (refused.stdout, "key" in refused.stderr) == ("", True)


def test_similar(built_town, town_api, town, town_folder):
    for wanted in (town_folder / town.queries[0].file, f"--id={town_api.items('/v1/photos')[0]['id']}"):
        there = built_town.run("similar", wanted, "--limit=3", f"--url={town_api.base_url}", ICONOID_KEY=ADMIN_KEY)
        assert there.stdout == built_town.run("similar", wanted, "--limit=3").stdout
        assert len(there.stdout.splitlines()) == 4


def test_evaluate_sends_the_pictures_that_the_list_names(site, town_api, town, tmp_path):
    (folder := tmp_path / "lists").mkdir()
    (tmp_path / "outside.jpg").write_bytes(query_of(town, "Clock Tower").jpeg)
    (folder / "Ünknown.jpg").write_bytes(town.strangers[0].jpeg)
    own = town_api.items("/v1/photos")[0]["id"]
    rows = f"../outside.jpg,Clock Tower\nÜnknown.jpg,\n{own},Gate\ngone.jpg,Gate\n,Gate"
    (labels := folder / "labels.csv").write_text(f"file,landmark\n{rows}", "utf-8")
    options = "--json", f"--report={tmp_path}/report.html", f"--url={town_api.base_url}"
    done = site.run("evaluate", labels, *options, ICONOID_KEY=ADMIN_KEY)
    (build,) = (evaluation := json.loads(done.stdout))["builds"]
    town_api.delete(f"/v1/evaluations/{evaluation['id']}")
    new = build["new_photos"]
    assert (new["known"], new["good_1"], new["strangers"], build["own_photos"]["known"]) == (1, 1, 1, 1)
    assert "refused gone.jpg" in done.stderr and "refused line 6" in done.stderr
    assert "good-1" in (tmp_path / "report.html").read_text("utf-8")
    assert not site.data.exists()


def test_a_rate_limit_is_waited_out(town_api, monkeypatch):
    key = town_api.ask("POST", "/v1/keys", json={"scope": "upload", "rate_limit": 1})["key"]
    server = Server(Settings(key=key), str(town_api.base_url), "default")

    def sleep(seconds):
        raise InterruptedError(seconds)

    monkeypatch.setattr("iconoid.cli.remote.sleep", sleep)
    with pytest.raises(InterruptedError) as pause:
        for _ in range(3):
            server.ask("GET", "/v1/photos")
    assert 1 <= pause.value.args[0] <= 60


def test_a_wrong_url_or_a_missing_key_is_named(town_api, monkeypatch):
    monkeypatch.setattr("iconoid.cli.remote.sleep", lambda _: None)
    with hosting({}) as site:
        with pytest.raises(InvalidInput, match="ICONOID_KEY"):
            Server(Settings(key=None), site, "default")
        server = Server(Settings(key="key"), site, "default")
        with pytest.raises(Declined, match="not as Iconoid does"):
            server.ask("GET", "/v1/photos")
    with socket.socket() as deaf, pytest.raises(Unavailable, match="cannot reach"):
        deaf.bind(("127.0.0.1", 0))
        Server(Settings(key="key"), f"http://127.0.0.1:{deaf.getsockname()[1]}", "default").ask("GET", "/v1/photos")
