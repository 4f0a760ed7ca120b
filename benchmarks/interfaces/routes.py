"""A tour of the API. The OpenAPI document says which routes there are, so one that the tour misses shows."""

import base64
import io
import re
import time
import zipfile
from collections import defaultdict
from pathlib import Path

import httpx

from benchmarks.interfaces.lists import Subjects, operations_of
from benchmarks.sites import ADMIN_KEY, Client

UNTIMED = dict.fromkeys(("POST /v1/wikimedia/commons", "POST /v1/wikimedia/wikidata"), "needs Wikimedia")


def failure(cause: object) -> str:
    """For a cell of the table. The tour goes on."""
    return f"**failed**: {' '.join(str(cause).split())[-200:]}"


class Stopwatch(Client):
    """Keeps the seconds of every request, by route."""

    def __init__(self, server: Client) -> None:
        super().__init__(server.base_url, ADMIN_KEY)
        self.operations, self.seconds = operations_of(server), defaultdict(list)

    def request(self, method: str, url: str, **request: object) -> httpx.Response:
        start = time.perf_counter()
        reply = super().request(method, url, **request)
        took = time.perf_counter() - start
        fitting = [each for each in self.operations if re.fullmatch(re.sub(r"{\w+}", "[^/]+", each.path), url)]
        route = min((each for each in fitting if each.method == method), key=lambda each: each.path.count("{"))
        self.seconds[str(route)].append(took if reply.is_success else failure(reply.text))
        return reply


def time_routes(server: Client, pictures: list[Path], receiver: str) -> dict[str, float | str | None]:
    """The first request's seconds, when nothing is in memory yet. Builds and clean-ups must be held."""
    with Stopwatch(server) as watch:
        subjects = Subjects(watch)
        _read(watch, subjects)
        _ask(watch, subjects, [each.read_bytes() for each in pictures])
        _curate(watch, subjects, pictures[0].read_bytes())
        _administer(watch, subjects, receiver)
    timed = {route: times[0] for route, times in watch.seconds.items()}
    return {str(each): timed.get(str(each), UNTIMED.get(str(each))) for each in watch.operations}


def _read(server: Stopwatch, subjects: Subjects) -> None:
    """Whatever has not been read yet, and now can be."""
    for each in server.operations:
        if each.method == "GET" and str(each) not in server.seconds and (path := subjects.path(each.path)):
            needed = [one for one in each.spec.get("parameters", ()) if one["in"] == "query" and one.get("required")]
            server.get(path, params={one["name"]: subjects.values(one["name"], one["schema"])[0] for one in needed})


def _ask(server: Stopwatch, subjects: Subjects, pictures: list[bytes]) -> None:
    server.recognize(pictures[0])
    image = {"image": {"content": base64.b64encode(pictures[1]).decode()}, "features": [{"type": "LANDMARK_DETECTION"}]}
    server.post("/v1/images:annotate", json={"requests": [image]})
    server.post("/v1/common-landmark", files=[("images", each) for each in pictures])
    server.post("/v1/photos/similar", content=pictures[0])
    photos = [each["id"] for each in server.ask("GET", "/v1/photos", params={"limit": 10})["items"]]
    jobs = {
        "annotations": server.ask("POST", "/v1/annotations", json={"photos": photos}),
        "evaluations": server.ask("POST", "/v1/evaluations", content=labels_of(photos)),
    }
    subjects.ids |= {resource: server.finished(job)["id"] for resource, job in jobs.items()}
    _read(server, subjects)
    for resource in jobs:
        server.delete(f"/v1/{resource}/{subjects.ids.pop(resource)}")


def labels_of(photos: list[str]) -> str:
    return "id,landmark\n" + "".join(f"{photo},Hall\n" for photo in photos)


def _curate(server: Stopwatch, subjects: Subjects, picture: bytes) -> None:
    """On the largest landmark, where it costs most."""
    largest, other = f"/v1/landmarks/{subjects.largest['id']}", subjects.landmarks[-1]["id"]
    photos = [each["id"] for each in server.ask("GET", f"{largest}/photos")["items"]][-5:]
    subjects.ids["edits"] = server.ask("PATCH", largest, json={"name": "Great Hall"})["edit"]
    _read(server, subjects)
    server.post(f"/v1/edits/{subjects.ids['edits']}/undo")
    server.patch(f"{largest}/details/{subjects.detail}", json={"name": "Portal"})
    reference = server.ask("POST", "/v1/references", content=picture, params={"caption": "Dome"})
    server.delete(f"/v1/references/{reference['id']}")
    server.patch(f"/v1/duplicates/{subjects.largest['id']}-{other}", json={"distinct": True})
    server.patch(f"/v1/overlays/{subjects.ids['overlays']}", json={"overruled": True})
    server.patch(f"/v1/photos/{photos[0]}", json={"private": True})
    server.delete(f"/v1/photos/{photos[0]}")
    server.delete("/v1/photos", params={"id": photos[1]})
    server.delete(f"{largest}/photos/{photos[2]}")
    server.post(f"{largest}/photos", json={"photos": photos[2:3]})
    server.post(f"{largest}/split", json={"photos": photos[3:]})
    server.post("/v1/landmarks", json={"photos": photos[3:], "name": "Old Well"})
    server.post(f"{largest}/merge", json={"landmarks": [other]})
    renamed = [f"{each['id']},Hall {number}" for number, each in enumerate(subjects.landmarks[:-1])]
    server.post("/v1/sheet", content="\n".join(["id,name", *renamed]))
    server.upload(picture)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.jpg", picture)
    server.post("/v1/photos/zip", content=file.getvalue())


def _administer(server: Stopwatch, subjects: Subjects, receiver: str) -> None:
    server.post("/v1/sessions")
    server.delete(f"/v1/keys/{server.ask('POST', '/v1/keys', json={'scope': 'recognize'})['id']}")
    subjects.ids["webhooks"] = hook = server.ask("POST", "/v1/webhooks", json={"url": receiver})["id"]
    server.post(f"/v1/webhooks/{hook}/test")
    _read(server, subjects)
    server.delete(f"/v1/webhooks/{hook}")
    server.post("/v1/collections", json={"id": "museum"})
    server.patch("/v1/collections/museum", json={"settings": {"keep_builds": 2}})
    server.delete("/v1/collections/museum")
    server.post(f"/v1/builds/{subjects.ids['builds']}/publish")
    server.post("/v1/builds/rollback")
    server.post("/v1/builds/prune")
    build = server.ask("POST", "/v1/builds")["id"]  # it waits behind the held job
    for action in "cancel", "retry", "cancel":
        server.post(f"/v1/jobs/{build}/{action}")
    server.delete(f"/v1/builds/{subjects.ids['builds']}")
