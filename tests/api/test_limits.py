"""Input past a limit, and processes that die, on a live server."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.servers import has_ended
from iconoid import limits
from iconoid.api.routes.annotations import LIST_BYTES
from tests.installations import ADMIN_KEY, Client, wait_for

FRAGILE_DECODER = """
import os, signal
from PIL import Image

def hang():
    assert signal.getitimer(signal.ITIMER_PROF)[0]
    signal.setitimer(signal.ITIMER_PROF, 0.01)  # as if its minute were nearly up
    sum(range(10**18))  # where no Python handler could interrupt it

def fragile(file, sound=Image.open, **options):
    fault = {b"CRASH": os.abort, b"STUCK": hang}.get(file.getvalue()[-5:])
    return fault() if fault else sound(file, **options)

Image.open = fragile
"""
FAULTS = {b"CRASH": "the picture is damaged: it crashed its decoder", b"STUCK": "the picture takes over 60 s to decode"}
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


def test_a_list_to_annotate_has_a_lower_limit_than_uploads(town_on_sqlite):
    reply = town_on_sqlite.post("/v1/annotations", content=b" " * (LIST_BYTES + 1), headers=JSON)
    assert (reply.status_code, reply.json()["detail"][-6:]) == (413, "64 MiB")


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


def test_a_file_that_crashes_or_hangs_its_decoder_costs_that_file_alone(site, town, tmp_path):
    pictures = (shot.jpeg for shot in town.photos)
    (heap := tmp_path / "heap").mkdir()
    for ending in (b"", *FAULTS):
        (heap / f"stored{ending.decode()}.jpg").write_bytes(next(pictures) + ending)
    site.run("import", heap)  # while the decoder is still sound
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_DECODER)
    fragile = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]), "ICONOID_CORES": 1}
    fatal = {cause: next(pictures) + ending for ending, cause in FAULTS.items()}
    for place, data in enumerate([*fatal.values(), good := next(pictures)]):
        (heap / f"{place}.jpg").write_bytes(data)
    imported = site.run("import", heap, **fragile).stdout
    assert all(f"{place}.jpg: {cause}" in imported for place, cause in enumerate(fatal)) and "1 added" in imported

    with site.serve(**fragile) as api:
        summary = api.build()["summary"]
        assert (summary["photos"], summary["photos_left_out"]) == (2, 2)
        for cause, data in fatal.items():
            assert cause in api.command.err
            for path in ("/v1/recognize", "/v1/photos"):
                assert api.post(path, content=data).json()["detail"] == cause
                assert api.post(path, content=good).is_success
        files = [("image", data) for data in (*fatal.values(), good)]
        job = api.finished(api.ask("POST", "/v1/annotations", files=files))
        errors = [each["error"] for each in api.items(f"/v1/annotations/{job['id']}/results")]
        assert (job["status"], errors) == ("succeeded", [*fatal, None])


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
