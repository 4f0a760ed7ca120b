"""Input past a limit, and processes that die, on a live server."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from benchmarks.servers import has_ended
from iconoid import limits
from tests.installations import ADMIN_KEY, Client, wait_for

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


def test_a_crash_costs_one_query_and_no_process_outlives_the_server(built_town, town, town_folder):
    picture = (town_folder / town.queries[0].file).read_bytes()
    with built_town.start("serve", "--port", 0, ICONOID_CORES=1) as server, Client(server.url(), ADMIN_KEY) as api:
        expected = api.recognize(picture)
        for death, status in ((signal.SIGSEGV, 400), (signal.SIGKILL, 200)):
            (answerer,) = readers_of(server)
            answerer.suspend()
            with ThreadPoolExecutor(1) as thread:
                reply = thread.submit(api.post, "/v1/recognize", content=picture)
                wait_for(lambda: "iconoid_pictures_in_flight 1" in api.get("/metrics").text)
                api.get("/metrics")  # by when the query has been handed over
                answerer.send_signal(death)
                with suppress(psutil.NoSuchProcess):
                    answerer.resume()
                assert reply.result().status_code == status
            assert api.recognize(picture) == expected
        left = readers_of(server)
        server.kill()
        wait_for(lambda: all(map(has_ended, left)))
