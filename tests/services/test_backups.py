import json
import random
import zipfile

import pytest
from sqlalchemy import select

from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.dumping import dump_rows, tables_in
from iconoid.catalog.tables.photos import photos
from iconoid.errors import Conflict, InvalidInput, Unavailable
from iconoid.services.backups.keeping import KEPT
from iconoid.services.backups.making import make_backup
from iconoid.services.backups.manifest import MANIFEST
from iconoid.services.backups.restoring import restore_backup
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.chores import local_copies
from iconoid.services.doctor import examine
from iconoid.services.pairing import MARK
from iconoid.services.photos import Choice, delete_photos
from iconoid.services.records import Records
from iconoid.storage import layout
from tests.installations import run_jobs


def contents(installation):
    with installation.database.read() as connection:
        rows = {table.name: list(dump_rows(connection, table)) for table in tables_in(connection)}
    return rows, {key: installation.storage.get(key) for key, _ in installation.storage.keys("") if key != MARK}


def ids_of(installation):
    return [photo.id for photo in Records(installation, DEFAULT).photos(None, 1000).rows]


@pytest.fixture
def small_backup(tmp_path, town):
    (picture := tmp_path / "one.jpg").write_bytes(town.photos[0].jpeg)
    (source := Site(tmp_path / "source")).run("import", picture)
    make_backup(source.open(), path := tmp_path / "backup.zip")
    return path


def test_a_serving_site_moves_to_postgres_and_s3_and_back_with_the_same_answers(
    town_copy, town, postgres, s3, tmp_path
):
    there = Site(tmp_path / "there", database_url=postgres.new_database(), storage_url=s3.new_storage())
    with town_copy.serve() as api:
        api.ask("PATCH", f"/v1/landmarks/{api.items('/v1/landmarks')[0]['id']}", json={"name": "Größte 塔"})
        key = api.ask("POST", "/v1/keys", json={"scope": "recognize", "name": "app"})["key"]
        before = api.items("/v1/landmarks"), [api.recognize(shot.jpeg) for shot in town.queries[:8]]
        assert "1 edit and 1 key" in town_copy.run("backup", tmp_path / "first.zip").stdout
    assert (tmp_path / "first.zip").stat().st_mode & 0o077 == 0
    there.run("restore", tmp_path / "first.zip")
    make_backup(there.open(), tmp_path / "second.zip")
    restore_backup(back := Site(tmp_path / "back").open(), tmp_path / "second.zip")
    assert contents(back) == contents(town_copy.open())
    with there.serve() as api:
        answers = [api.holding(key).recognize(shot.jpeg) for shot in town.queries[:8]]
        assert (api.items("/v1/landmarks"), answers) == before
        assert any(answers)
        assert api.upload(town.queries[0].jpeg)["outcome"] == "added"


def test_a_host_keeps_copies_of_shards_until_a_clean_up_removes_them(built_town, s3, tmp_path):
    site = built_town.copy(tmp_path, storage_url=s3.new_storage())
    installation = site.open()

    def shards():
        return {key for key, _ in installation.storage.keys(f"{DEFAULT}/{layout.FEATURES}")}

    before = shards()
    parts = {key: installation.storage.get(key, 5, 10) for key in before}
    local_copies.run(installation)
    assert parts == {key: (site.data / "copies" / key).read_bytes()[5:15] for key in before}
    delete_photos(installation, DEFAULT, Choice(ids_of(installation)[:1]))
    run_jobs(installation)
    local_copies.run(installation)
    (gone,) = before - shards()
    assert {key for key in before if not (site.data / "copies" / key).exists()} == {gone}


@pytest.mark.parametrize("moment", ["tables", "files"])
def test_a_backup_is_whole_although_a_clean_up_runs_meanwhile(town_copy, tmp_path, moment):
    installation, before = town_copy.open(), contents(town_copy.open())
    doomed = [Choice(ids_of(installation)[::3])]

    def delete_once(step, *_):
        if step == moment and doomed:
            delete_photos(installation, DEFAULT, doomed.pop())
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(installation.database, "purge", lambda: None)  # it would wait for this very backup
                run_jobs(installation)

    make_backup(installation, tmp_path / "backup.zip", delete_once)
    assert before[1].keys() - contents(installation)[1].keys()
    assert list(installation.storage.keys(KEPT)) == []
    restore_backup(restored := Site(tmp_path / "restored").open(), tmp_path / "backup.zip")
    rows, blobs = contents(restored)
    assert rows == before[0]
    assert blobs.items() >= before[1].items()
    assert [finding for finding in examine(restored) if not finding.ok] == []


def test_no_number_is_used_again_and_an_unfinished_build_is_cancelled(town_copy, each_site, tmp_path):
    source, target = town_copy.open(), each_site.open()
    with source.database.read() as connection:
        last = connection.execute(select(photos).order_by(photos.c.number.desc())).first()
    delete_photos(source, DEFAULT, Choice([last.id]))
    start_build(source, DEFAULT, BuildOptions())
    source.storage.put(upload := layout.job_file(DEFAULT, "job_1", "0"), b"a query photo")
    make_backup(source, tmp_path / "backup.zip")
    restore_backup(target, tmp_path / "backup.zip")
    run_jobs(target)
    jobs = [(job.kind, job.status) for job in Records(target, DEFAULT).jobs(None, 2).rows]
    assert jobs == [("build", "cancelled"), ("cleanup", "succeeded")]
    assert not target.storage.exists(upload)
    with target.database.write() as connection:
        again = {name: value for name, value in last._asdict().items() if name != "number"}
        assert connection.scalar(photos.insert().returning(photos.c.number), again) == last.number + 1


def test_nothing_is_overwritten(site, small_backup):
    installation = site.open()
    installation.storage.put("other/file", b"")
    with pytest.raises(Conflict, match="restore into empty storage"):
        restore_backup(installation, small_backup)
    installation.storage.delete("other/file")
    restore_backup(installation, small_backup)
    with pytest.raises(Conflict, match=r"not empty \(it has photos"):
        restore_backup(installation, small_backup)
    with pytest.raises(Conflict, match="exists"):
        make_backup(installation, small_backup)


def test_a_damaged_file_is_refused_whole(site, small_backup):
    installation, good, seeded = site.open(), small_backup.read_bytes(), random.Random(1)
    empty = contents(installation)
    with zipfile.ZipFile(small_backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    original = next(name for name in members if "originals" in name)
    at = good.index(members[original]) + 100

    def refused(cause):
        with pytest.raises((InvalidInput, Unavailable), match=cause):
            restore_backup(installation, small_backup)
        assert contents(installation) == empty

    for data in (
        b"",
        good[: seeded.randrange(len(good))],
        good[1:],
        good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :],
    ):
        small_backup.write_bytes(data)
        refused("is damaged")
    for change, cause in (
        ({MANIFEST: None}, "not a backup"),
        ({original: None}, "manifest lists"),
        ({original: None, "blobs/../stray": b""}, "outside the storage"),
        ({MANIFEST: json.dumps({"revision": "9999", "rows": "in another shape"})}, "newer Iconoid"),
    ):
        with zipfile.ZipFile(small_backup, "w") as archive:
            for name, data in (members | change).items():
                if data is not None:
                    archive.writestr(name, data)
        refused(cause)
