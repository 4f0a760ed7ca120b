"""Queries, uploads, edits, deletions and builds together, on Postgres and Celery. It exits with 1 on any fault.

python -m benchmarks.soak PHOTOS [--minutes 30] [--pace 1]
"""

import argparse
import hashlib
import io
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from PIL import Image, ImageOps
from sqlalchemy import select

from benchmarks.labels import Labelled, read_labels
from benchmarks.servers import Postgres, Redis, own_megabytes, wait_for
from benchmarks.sites import Client, Command, Site
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.photos import files_of
from iconoid.catalog.tables.features import views
from iconoid.services.photo_files import keys_of
from iconoid.storage import layout

LASTING, PASSING = 80, 30  # photos that stay, and uploads that are held before the oldest are deleted
GROWTH = 1.1  # from the second quarter to the last, that still counts as flat


class Users:
    """What they send, and what the server has acknowledged. Each habit runs on a thread of its own."""

    def __init__(self, api: Client, photos: list[Labelled]) -> None:
        self._api, self._photos, self._random = api, photos, random.Random(0)
        self.replies: list[tuple[str, str]] = []
        self.uploaded: dict[str, str] = {}  # the file's digest, by id
        self.deleted: set[str] = set()
        self.titles: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.edits: set[str] = set()
        # The mean seconds between one time and the next. Two ask, so that queries overlap.
        self.habits = [(self.query, 1.5), (self.query, 1.5), (self.upload, 6), (self.retitle, 5), (self.rename, 8)]
        self.habits += [(self.delete, 20), (self.annotate, 90), (self.build, 75)]

    def query(self) -> None:
        self._send("query", "POST", "/v1/recognize", content=self._random.choice(self._photos).path.read_bytes())

    def upload(self) -> None:
        picture = Image.open(self._random.choice(self._photos).path).convert("RGB")
        ImageOps.crop(picture, tuple(self._random.randrange(40) for _ in range(4))).save(file := io.BytesIO(), "JPEG")
        name = f"passing-{self._random.getrandbits(64):x}"
        if self._send("upload", "POST", "/v1/photos", content=file.getvalue(), params={"id": name}):
            self.uploaded[name] = hashlib.sha256(file.getvalue()).hexdigest()

    def delete(self) -> None:
        oldest = [name for name in list(self.uploaded) if name not in self.deleted][:-PASSING]
        if oldest and self._send("deletion", "DELETE", "/v1/photos", params={"id": oldest}):
            self.deleted.update(oldest)

    def retitle(self) -> None:
        name, title = f"lasting-{self._random.randrange(LASTING)}", f"Day {self._random.getrandbits(32)}"
        if self._send("photo's edit", "PATCH", f"/v1/photos/{name}", json={"title": title}):
            self.titles[name] = title

    def rename(self) -> None:
        if listed := self._send("list", "GET", "/v1/landmarks"):
            landmark, name = self._random.choice(listed["items"])["id"], f"Hall {self._random.getrandbits(32)}"
            if edited := self._send("landmark's edit", "PATCH", f"/v1/landmarks/{landmark}", json={"name": name}):
                self.names[edited["id"]] = name
                self.edits.add(edited["edit"])

    def annotate(self) -> None:
        files = [("image", each.path.read_bytes()) for each in self._random.sample(self._photos, 3)]
        self._send("annotation", "POST", "/v1/annotations", files=files)

    def build(self) -> None:
        self._send("build", "POST", "/v1/builds")

    def lost_writes(self) -> Iterator[str]:
        api = self._api
        photos = {photo["id"]: photo for photo in api.items("/v1/photos")}
        yield from (f"the deleted photo {name} is there" for name in self.deleted & photos.keys())
        for name in self.uploaded.keys() - self.deleted:
            if hashlib.sha256(api.get(f"/v1/photos/{name}/original").content).hexdigest() != self.uploaded[name]:
                yield f"the upload {name} is lost"
        yield from (f"{name} lost its title" for name, title in self.titles.items() if photos[name]["title"] != title)
        yield from (f"the log lacks {edit}" for edit in self.edits - {each["id"] for each in api.items("/v1/edits")})
        for landmark in api.items("/v1/landmarks"):
            if self.names.get(landmark["id"], landmark["name"]) != landmark["name"]:
                yield f"{landmark['id']} lost its name"

    def _send(self, kind: str, method: str, path: str, **request: object) -> dict | None:
        try:
            reply = self._api.request(method, path, **request)
        except httpx.TransportError as error:
            self.replies.append((kind, repr(error)))
            return None
        # Overload is deliberate, and a build may take a landmark away between the list and the edit.
        expected = reply.is_success or reply.headers.get("retry-after") == "1"
        expected |= (kind, reply.status_code) == ("landmark's edit", 404)
        self.replies.append((kind, str(reply.status_code) if expected else reply.text))
        return reply.json() if reply.is_success else None


def wrong_files(site: Site, api: Client) -> Iterator[str]:
    installation = site.open()
    with installation.database.read() as connection:
        used = {key for file in connection.execute(files_of(DEFAULT)) for key in keys_of(DEFAULT, file)}
        used |= set(connection.scalars(select(views.c.shard)))
    builds = tuple(layout.build_file(DEFAULT, build["id"], "") for build in api.items("/v1/builds"))
    stored = {key for key, _ in installation.storage.keys(DEFAULT)}
    yield from (f"the file {key} is an orphan" for key in stored - used if not key.startswith(builds))
    yield from (f"the file {key} is missing" for key in used - stored)


def holdings(commands: dict[str, Command]) -> dict[str, float]:
    found = {}
    for name, command in commands.items():
        found[f"{name}, MB"] = sum(megabytes := command.measure(own_megabytes))
        found[f"{name}, processes"] = len(megabytes)
        found[f"{name}, open files"] = sum(command.measure(lambda process: process.num_fds()))
    return found


def keep_busy(users: Users, commands: dict[str, Command], minutes: float, pace: float) -> list[dict[str, float]]:
    """The holdings, at 120 even steps."""
    stopping, samples = threading.Event(), []

    def keep(habit: Callable[[], None], seconds: float) -> None:
        while not stopping.wait(random.expovariate(pace / seconds)):
            habit()

    with ThreadPoolExecutor(len(users.habits)) as threads:
        running = [threads.submit(keep, *each) for each in users.habits]
        try:
            for step in range(120):
                time.sleep(minutes / 2)
                samples.append(holdings(commands))
                if step % 10 == 9:
                    print(len(users.replies), {k: round(v) for k, v in samples[-1].items()}, file=sys.stderr)
        finally:
            stopping.set()
        for each in running:
            each.result()
    return samples


def settled_jobs(api: Client) -> list[dict]:
    """Once none has been at work or begun for longer than the chore that prunes builds pauses."""

    def settled() -> list[dict] | None:
        before = api.items("/v1/jobs")
        time.sleep(8)
        return before if before == api.items("/v1/jobs") and all(job["finished"] for job in before) else None

    return wait_for(settled)


def report(users: Users, jobs: list[dict], samples: list[dict[str, float]]) -> Iterator[str]:
    """Prints the figures, and yields the faults in them."""
    replies = Counter(users.replies)
    print("Replies:", ", ".join(f"{count} {kind} ({status})" for (kind, status), count in sorted(replies.items())))
    print("Jobs:", dict(Counter(f"{job['kind']} {job['status']}" for job in jobs)))
    yield from (f"{count} times, {kind}: {text}" for (kind, text), count in replies.items() if not text.isdigit())
    yield from (f"a {job['kind']} job failed: {job['error']}" for job in jobs if job["status"] != "succeeded")
    print("\n| median | second quarter | last quarter |\n|---|---|---|")
    for name in samples[0]:
        early, late = (statistics.median(each[name] for each in part) for part in (samples[30:60], samples[90:]))
        print(f"| {name} | {early:.0f} | {late:.0f} |")
        if late > GROWTH * early:
            yield f"{name} grew from {early:.0f} to {late:.0f}"


def main(folder: Path, minutes: float, pace: float) -> None:
    photos = [each for each in read_labels(folder, "collection") if each.landmarks]
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres, Redis() as redis:
        servers = {"database_url": postgres.new_database(), "broker_url": redis.new_broker()}
        site = Site(Path(name), cores=2, storage_url=f"{name}/storage", **servers)
        with site.serve() as api, site.start("worker") as worker:
            api.ask("PATCH", f"/v1/collections/{DEFAULT}", json={"settings": {"keep_builds": 3}})
            for number, photo in enumerate(random.Random(0).sample(photos, LASTING)):
                api.upload(photo.path.read_bytes(), id=f"lasting-{number}")
            api.build()
            users = Users(api, photos)
            samples = keep_busy(users, {"the server": api.command, "the workers": worker}, minutes, pace)
            faults = [*report(users, settled_jobs(api), samples), *users.lost_writes(), *wrong_files(site, api)]
            logs = (api.command.err + worker.err).splitlines()
            faults += [f"logged: {line}" for line in logs if '"level": "error"' in line or "Traceback" in line]
            print("", *faults or ["No fault."], sep="\n", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--pace", type=float, default=1, help="1 keeps about a quarter of a core busy")
    main(**vars(parser.parse_args()))
