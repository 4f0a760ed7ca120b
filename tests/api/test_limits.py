"""Input past a limit, and processes that die, on a live server."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.servers import has_ended
from iconoid import limits
from tests.installations import ADMIN_KEY, Client, wait_for

FRAGILE_DECODER = """
import os
from PIL import Image

sound = Image.open
Image.open = lambda file, **options: os.abort() if file.getvalue().endswith(b"FATAL") else sound(file, **options)
"""
JSON = {"Content-Type": "application/json"}


def readers_of(command):
    """The processes that answer queries or decode."""
    return list(filter(None, command.measure(lambda each: "iconoid.isolation" in " ".join(each.cmdline()) and each)))


def test_a_chunked_body_is_counted_as_it_arrives(public):
    reply = public.post("/v1/keys", content=iter([b" " * limits.JSON_BYTES, b"{}"]), headers=JSON)
    assert "content-length" not in reply.request.headers
    assert (reply.status_code, reply.json()["detail"]) == (413, "the request's body is larger than the limit of 1 MiB")


@pytest.mark.parametrize("path", ["/v1/keys", "/v1/recognize", "/v1/images:annotate"])
def test_deeply_nested_json_is_refused(public, path):
    assert public.post(path, content=b'{"a":' * 1500 + b"1" + b"}" * 1500, headers=JSON).status_code == 400


def test_no_caller_can_name_a_local_file(town_on_sqlite, town, town_folder):
    api, path = town_on_sqlite, town_folder / town.queries[0].file
    for url in (str(path), path.as_uri()):
        assert api.post("/v1/recognize", json={"url": url}).status_code == 400
        asked = {"image": {"source": {"imageUri": url}}, "features": [{"type": "LANDMARK_DETECTION"}]}
        assert "error" in api.ask("POST", "/v1/images:annotate", json={"requests": [asked]})["responses"][0]
        assert api.post("/v1/photos", params={"file": url, "url": url}).status_code == 400
    assert api.post("/v1/photos/zip", params={"name": "../a.zip"}).status_code == 400
    assert api.get(f"/v1/photos/{'..%2F' * 20}{path}/original").status_code == 404


def test_readiness_tells_strangers_nothing_of_other_collections(public):
    bound = public.ask("POST", "/v1/keys", json={"scope": "recognize", "collection": "default"})["key"]
    for key, status in ((None, 401), ("wrong", 401), (bound, 403)):
        there, absent = (public.holding(key).get("/readyz", params=p) for p in ({}, {"collection": "absent"}))
        assert (there.status_code, absent.status_code, absent.text) == (status, status, there.text)


def test_a_file_that_crashes_its_decoder_costs_that_file_alone(site, town, town_folder, tmp_path):
    good, other, stored = ((town_folder / shot.file).read_bytes() for shot in town.photos[:3])
    (heap := tmp_path / "heap").mkdir()
    for name, data in {"good.jpg": good, "stored.jpg": stored + b"FATAL"}.items():
        (heap / name).write_bytes(data)
    site.run("import", heap)  # while the decoder is still sound
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_DECODER)
    fragile = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]), "ICONOID_CORES": 1}
    (heap / "new.jpg").write_bytes(fatal := other + b"FATAL")
    assert "new.jpg: the picture is damaged: it crashed" in "".join(site.run("import", heap, **fragile)[:2])

    with site.serve(**fragile) as api:
        assert api.build()["status"] == "succeeded"
        assert "it crashed its decoder" in api.command.err
        for path in ("/v1/recognize", "/v1/photos"):
            assert "it crashed its decoder" in api.post(path, content=fatal).json()["detail"]
            assert api.post(path, content=good).is_success
        job = api.finished(api.ask("POST", "/v1/annotations", files=[("image", fatal), ("image", good)]))
        assert (job["status"], job["report"]["refused"], job["report"]["empty"]) == ("succeeded", 1, 1)


def test_a_killed_answerer_costs_no_query_and_none_outlives_its_server(built_town, town, town_folder):
    picture = (town_folder / town.queries[0].file).read_bytes()
    with built_town.start("serve", "--port", 0, ICONOID_CORES=1) as server, Client(server.url(), ADMIN_KEY) as api:
        expected, (answerer,) = api.recognize(picture), readers_of(server)
        answerer.suspend()
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(api.recognize, picture)
            wait_for(lambda: "iconoid_pictures_in_flight 1" in api.get("/metrics").text)
            answerer.kill()
            assert answer.result() == expected
        (successor,) = readers_of(server)
        server.kill()
        wait_for(lambda: has_ended(successor))
