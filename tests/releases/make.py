"""Stores a small drawn site with this version, for later ones to open: python -m tests.releases.make"""

import io
import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
from PIL import Image
from sqlalchemy import select

from benchmarks.facades import draw_wall, photograph
from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.overlays import replace_rejections
from iconoid.catalog.tables.base import schema
from iconoid.demo.town import draw_town
from iconoid.services.backups.making import make_backup
from tests.installations import run_jobs, views_of
from tests.releases.release import BACKUP, CATALOG, DELETED, FOLDER, MARK, QUERY, RECORD
from tests.threads import on_a_thread

SIDE = 480  # pixels
LISTS = ("photos", "landmarks", "edits", "builds", "jobs", "keys", "collections", "references", "webhooks", "overlays")


def make(folder):
    rng = np.random.default_rng(7)
    wall = draw_wall(rng)
    whole, portal = (list(photograph(wall, detail, count, SIDE, rng)) for detail, count in ((None, 6), ("Portal", 5)))
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch), cores=1)
        with on_a_thread(installation := site.open()) as api:
            add_photos(api, {"Painted Hall": whole[:4], "Painted Hall;Portal": portal[:3]})
            deleted = api.upload(whole[4])
            api.build()
            curate(api, reference=portal[3], other=whole[5])
            api.finished(api.ask("DELETE", f"/v1/photos/{deleted['id']}")["job"])
            record = {"keys": add_keys(api), "answer": api.recognize(portal[4])[0], "replies": replies_of(api)}
        assert record["answer"]["detail"]["name"] == "Great Portal", record["answer"]
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        make_backup(installation, folder / BACKUP)
        with installation.database.read() as connection:
            empty = [name for name, table in schema.tables.items() if not connection.execute(select(table)).first()]
        (folder / BACKUP).chmod(0o644)
        installation.database.purge()
        installation.database.empty_log()
        shutil.copy(site.data / CATALOG, folder)
        shutil.copy(site.data / "collections" / ".site", folder / MARK)
    (folder / QUERY).write_bytes(portal[4])
    (folder / DELETED).write_bytes(whole[4])
    (folder / RECORD).write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", "utf-8")
    print(f"Wrote {folder}. These tables have no rows: {', '.join(sorted(empty))}")


def add_photos(api, pictures_by_tags):
    town = draw_town()
    for building in town.buildings[:3]:
        pictures_by_tags[building.name] = [smaller(shot.jpeg) for shot in views_of(town, building.name)[:2]]
    tagged = [(tags, picture) for tags, pictures in pictures_by_tags.items() for picture in pictures]
    for number, (tags, picture) in enumerate(tagged):
        fields = {"tags": tags, "owner": f"visitor-{number}", "latitude": 51.75, "longitude": -1.25 + number / 1e4}
        api.upload(picture, id=f"album/{number}", title=f"№ {number} ✨ قصر", description="At dusk.", **fields)
    api.upload(tagged[0][1], id="copy", credit_author="visitor-0", credit_licence="CC0")
    api.upload(tagged[1][1], id="private", private=True)


def smaller(jpeg):
    Image.open(io.BytesIO(jpeg)).reduce(3).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def curate(api, reference, other):
    """One of each thing that an admin can do."""
    hall = api.items("/v1/landmarks")[0]["id"]
    fields = {"names": {"de": "Festsaal"}, "external_id": "H-1", "wikidata": "Q1", "tags": ["hall"], "approved": True}
    api.ask("PATCH", f"/v1/landmarks/{hall}", json={"name": "Great Hall", "cover": "album/1"} | fields)
    mistake = api.ask("PATCH", f"/v1/landmarks/{hall}", json={"name": "A mistake"})
    api.ask("POST", f"/v1/edits/{mistake['edit']}/undo")
    api.ask("DELETE", f"/v1/landmarks/{hall}/photos/copy")

    first, second, third = (
        api.ask("POST", "/v1/landmarks", json={"photos": [f"album/{n}", f"album/{n + 1}"], "name": f"House {n}"})["id"]
        for n in (7, 9, 11)
    )
    api.ask("POST", f"/v1/landmarks/{first}/merge", json={"landmarks": [second]})
    annex = api.ask("POST", f"/v1/landmarks/{first}/split", json={"photos": ["album/10"], "name": "House 7"})["id"]
    api.ask("PATCH", f"/v1/landmarks/{third}", json={"hidden": True, "location": {"latitude": 1, "longitude": 2}})
    api.patch(f"/v1/duplicates/{first}-{annex}", json={"distinct": True}).raise_for_status()

    caption = {"id": "portal.jpg", "caption": "Portal", "language": "en"}
    detail = api.ask("POST", "/v1/references", content=reference, params=caption)["detail"]["id"]
    api.ask("PATCH", f"/v1/landmarks/{hall}/details/{detail}", json={"name": "Great Portal", "names": {"de": "Tor"}})

    rejected = {"tiles": [[0, 0, 1, 1]] * 2, "reason": "detected", "score": 0.9, "scene_matches": True}
    with api.installation.database.write() as connection:  # these photos have no watermark for a build to find
        replace_rejections(connection, DEFAULT, {(1, 2): rejected})
    api.ask("PATCH", f"/v1/overlays/{api.items('/v1/overlays')[0]['id']}", json={"overruled": True})

    api.ask("POST", "/v1/webhooks", json={"url": "https://receiver.invalid/hook"})
    api.ask("PATCH", "/v1/collections/default", json={"settings": {"keep_builds": 5}})
    api.ask("POST", "/v1/collections", json={"id": "museum"})
    api.ask("PATCH", "/v1/collections/museum", json={"settings": {"downsize": True}})
    api.upload(other, collection="museum", landmark="Old Wall")
    api.build(neighbours=12)
    api.finished(api.ask("POST", "/v1/annotations", json={"photos": ["album/0"]}, headers={"Idempotency-Key": "1"}))
    api.finished(api.ask("POST", "/v1/evaluations", content="id,landmark\nalbum/0,Great Hall\nalbum/1,none"))
    run_jobs(api.installation)


def add_keys(api):
    asked = {"recognize": {}, "upload": {"collection": "museum", "rate_limit": 60}, "admin": {"name": "revoked"}}
    keys = {scope: api.ask("POST", "/v1/keys", json={"scope": scope} | more) for scope, more in asked.items()}
    api.delete(f"/v1/keys/{keys['admin']['id']}").raise_for_status()
    return {scope: key["key"] for scope, key in keys.items()}


def replies_of(api):
    replies = {path: api.ask("GET", path) for path in (f"/v1/{name}" for name in LISTS)}

    def each(name):
        return replies[f"/v1/{name}"]["items"]

    more = [f"/v1/landmarks/{one['id']}/{part}" for one in each("landmarks") for part in ("photos", "details")]
    more += [f"/v1/annotations/{job['id']}/results" for job in each("jobs") if job["kind"] == "annotation"]
    more += [f"/v1/evaluations/{job['id']}" for job in each("jobs") if job["kind"] == "evaluation"]
    more += [f"/v1/webhooks/{hook['id']}/deliveries" for hook in each("webhooks")]
    return replies | {path: api.ask("GET", path) for path in (*more, "/v1/duplicates", "/v1/photos?collection=museum")}


if __name__ == "__main__":
    make(FOLDER / version("iconoid"))
