"""What users stored with any release opens whole in this version."""

from importlib.metadata import version

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, update

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.base import schema
from iconoid.errors import NotBuilt
from iconoid.services import arrivals
from iconoid.services.chores import upgrades
from iconoid.services.exports.graphml import graphml_lines
from iconoid.services.importing import import_source
from iconoid.services.landmarks import Catalogs
from iconoid.storage import layout
from tests.fuzzing.one_field import send, sound_requests
from tests.installations import Site, on_database, run_jobs
from tests.releases.release import DELETED, QUERY, Release, releases
from tests.threads import on_a_thread

WAYS = {
    "in_place_on_sqlite": (Release.in_place, "sqlite"),
    "restored_on_sqlite": (Release.restored, "sqlite"),
    "restored_on_postgres": (Release.restored, "postgres"),
}


def shaped_like(found, expected):
    """Without the fields that have been added since."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {name: shaped_like(found[name], value) for name, value in expected.items() if name in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(shaped_like, found, expected))
    return found


def assert_same_answer(api, release):
    expected = {name: value for name, value in release.record["answer"].items() if name not in ("score", "box")}
    with api.holding(release.record["keys"]["recognize"]) as app:
        assert shaped_like(app.recognize(release.read(QUERY)), [expected]) == [expected]


def curated(api):
    fields = ("name", "names", "external_id", "tags", "hidden", "merged")
    return {each["id"]: [each[name] for name in fields] for each in api.items("/v1/landmarks")}


def test_this_version_has_left_its_data_for_later_ones():
    assert releases()[-1].folder.name == version("iconoid"), "run python -m tests.releases.make"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("release", releases(), ids=lambda release: release.folder.name)
def test_a_releases_data_opens_whole(release, way, request, tmp_path):
    bring, database = WAYS[way]
    installation = bring(release, Site(tmp_path, cores=1, **on_database(request, database)))
    with installation.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema) == []
    with on_a_thread(installation) as api:
        for path, reply in release.record["replies"].items():
            assert shaped_like(api.ask("GET", path), reply) == reply, path
        before, keys = curated(api), release.record["keys"]
        assert api.holding(keys["upload"]).items("/v1/photos") == []
        assert "revoked" in api.holding(keys["admin"]).get("/v1/keys").text
        assert "was deleted" in api.post("/v1/photos", content=release.read(DELETED)).text
        original = api.get("/v1/photos/album/2/original").content
        assert api.upload(original)["id"] == "album/2"

        upgrades.run(installation)
        run_jobs(installation)
        assert_same_answer(api, release)
        api.build(neighbours=12)
        assert_same_answer(api, release)
        assert curated(api) == before


def test_a_deleted_photo_stays_deleted_under_a_decoder_that_gives_other_pixels(site, monkeypatch):
    monkeypatch.setattr(arrivals, "digest_of", lambda _: "other")
    installation = (release := releases()[-1]).restored(site)
    assert import_source(installation, DEFAULT, release.folder / DELETED).counts["deleted"] == 1


def test_what_another_version_made_of_the_photos_is_never_read_but_made_again_and_removed(site):
    installation = (release := releases()[-1]).restored(site)
    with on_a_thread(installation) as api:
        interrupted, before = api.ask("POST", "/v1/builds"), curated(api)
    with installation.database.write() as connection:
        for table in (each for each in schema.tables.values() if "fingerprint" in each.c and each.name != "pairs"):
            connection.execute(update(table).values(fingerprint="other"))
        connection.execute(update(schema.tables["reference_pictures"]).values(features=b"other"))
    old = {key for name in (layout.FEATURES, layout.BUILDS) for key, _ in installation.storage.keys(f"default/{name}")}
    for key in old:
        installation.storage.put(key, b"in another format")

    with on_a_thread(installation) as api:
        assert "another version" in api.post("/v1/recognize", content=release.read(QUERY)).json()["detail"]
        assert curated(api) == before
        for case in sound_requests(api):
            if case.method == "GET" and case.path != "/readyz":
                assert send(api, case).status_code < 500, case.path
        with pytest.raises(NotBuilt, match="another version"):
            next(graphml_lines(Catalogs(installation), DEFAULT))
        api.finished(api.ask("DELETE", "/v1/photos/album/3")["job"])
        assert "begun by another version" in api.ask("GET", f"/v1/jobs/{interrupted['id']}")["error"]

        for _ in range(2):
            upgrades.run(installation)
        assert [job["kind"] for job in api.items("/v1/jobs") if job["status"] == "queued"] == ["cleanup", "build"]
        run_jobs(installation)
        assert_same_answer(api, release)
        assert curated(api) == before
        assert api.items("/v1/builds")[0]["options"]["neighbours"] == 12
    with installation.database.read() as connection:
        assert "other" not in set(connection.scalars(select(schema.tables["views"].c.fingerprint)))
    assert not any(installation.storage.get(key) == b"in another format" for key, _ in installation.storage.keys(""))
