"""Deleting photos, marking them private, and keeping only downsized copies."""

import io
import os
import time

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import UniqueConstraint, insert, select, update

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.base import schema
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.jobs import jobs
from iconoid.catalog.tables.photos import photos
from iconoid.errors import Conflict, NotFound
from iconoid.services import collections
from iconoid.services.arrivals import Importer
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.chores import cleanups, local_copies
from iconoid.services.cleanup.files import STRAY_SECONDS
from iconoid.services.importing import add_photo, import_entries
from iconoid.services.jobs import cancel_job
from iconoid.services.keys import OPERATOR
from iconoid.services.photo_files import DOWNSIZED_AREA
from iconoid.services.photos import Choice, change_photos, delete_photos
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import parse_fields, stated_fields
from iconoid.storage import layout
from iconoid.vision.packing import PackedView
from tests.installations import Site, on_database, query_of, run_jobs, step, views_of


def entry(picture, **fields):
    return Entry("", *parse_fields(fields), lambda: picture, stated_fields(fields))


class Album:
    """A collection, worked in this process."""

    def __init__(self, site, name=DEFAULT):
        self.site, self.name, self.installation = site, name, site.open()
        self.records = Records(self.installation, name)
        self.recognition = Recognition(self.installation)
        collections.create_collection(self.installation, name)

    def take(self, *entries, restore=False):
        return dict(+import_entries(self.installation, self.name, entries, restore=restore).counts)

    def photos(self):
        return self.records.photos(None, 1000).rows

    def delete(self, *ids, owner=None):
        return delete_photos(self.installation, self.name, Choice(ids, owner))

    def run(self):
        run_jobs(self.installation)
        with self.installation.database.read() as connection:
            assert not connection.scalars(select(jobs.c.error).where(jobs.c.status == "failed")).all()

    def build(self):
        start_build(self.installation, self.name, BuildOptions())
        self.run()

    def ask(self, picture):
        return [each.landmark.name for each in self.recognition.recognize(self.name, picture).found]

    def keys(self, folder):
        return sorted(key for key, _ in self.installation.storage.keys(f"{self.name}/{folder}"))

    def traces(self, id):
        """Pieces of everything that is stored of a photo's pixels."""
        photo = self.records.photo(id)
        with self.installation.database.read() as connection:
            view = connection.execute(select(views).filter_by(picture=photo.picture)).one()
        features = self.installation.storage.get(view.shard, view.offset, view.length)
        embedding = PackedView(features).embedding[:16]
        original, thumbnail = self.records.original(photo), self.records.thumbnail(photo)
        return {
            "file": original[len(original) // 2 :][:64],
            "thumbnail": thumbnail[len(thumbnail) // 2 :][:64],
            "features": features[len(features) // 2 :][:64],
            "embedding": embedding.astype(np.float16).tobytes(),
            "embedding as floats": embedding.tobytes(),
        }

    def still_stored(self, traces):
        """In any file of this host, any blob or any row."""
        storage, stored = (
            self.installation.storage,
            [file.read_bytes() for file in self.site.data.rglob("*") if file.is_file()],
        )
        stored += [storage.get(key) for key, _ in storage.keys(self.name)]
        with self.installation.database.read() as connection:
            cells = [
                cell for table in schema.sorted_tables for row in connection.execute(select(table)) for cell in row
            ]
        stored.append(b" ".join(cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells))
        return {name for name, trace in traces.items() if any(trace in data for data in stored)}


@pytest.fixture
def album(site):
    return Album(site)


@pytest.fixture
def halls(town):
    return [shot.jpeg for shot in views_of(town, "Turquoise Hall")]


@pytest.mark.parametrize("scaled_out", [False, True], ids=["sqlite", "postgres-s3"])
def test_no_stored_byte_tells_of_a_deleted_owners_photos(request, tmp_path, town, halls, scaled_out):
    bucket = {"storage_url": request.getfixturevalue("s3").new_storage()} if scaled_out else {}
    album = Album(Site(tmp_path, **bucket, **on_database(request, "postgres" if scaled_out else "sqlite")))
    secrets = {"title": "Zanzibar Pavilion", "tags": "quokka", "description": "xylophone", "owner": "Überraschung"}
    album.take(*(entry(picture, id=f"walrus-{n}", **secrets) for n, picture in enumerate(halls[:2])))
    album.take(*(entry(picture, owner=f"visitor-{n}") for n, picture in enumerate(halls[2:6])))
    album.build()
    album.build()  # so that there is an older build too
    query = query_of(town, "Turquoise Hall").jpeg
    assert album.ask(query) == ["Zanzibar Pavilion"]
    traces = album.traces("walrus-0") | {
        word: word.encode() for word in ("Zanzibar", "quokka", "xylophone", "berrasch")
    }
    traces["id"], others = b"walrus", album.traces(album.photos()[-1].id)
    assert album.still_stored(traces) >= traces.keys() - {"embedding as floats"}

    assert album.delete(owner="üBERRASCHUNG").photos == 2
    assert album.ask(query) == [None]
    while step(album.installation):  # the index that is loaded answers throughout
        assert album.ask(query) == [None]
    album.run()
    local_copies.run(album.installation)
    assert album.still_stored(traces) == set()
    assert album.still_stored(others) >= {"file", "thumbnail", "features"}
    assert Album(album.site).ask(query) == [None]


def test_whatever_links_to_a_photo_or_a_view_goes_with_it_and_is_found_by_an_index():
    for link in (link for table in schema.sorted_tables for link in table.foreign_keys):
        assert link.ondelete == "CASCADE", link
        if link.column.table in (photos, views):
            table = link.parent.table
            indexes = [*table.indexes, *(each for each in table.constraints if isinstance(each, UniqueConstraint))]
            assert any(index.columns[0] is link.parent for index in indexes), link.parent


def test_sqlite_keeps_no_copy_of_a_row_that_had_moved_between_pages(album, halls):
    album.take(entry(halls[0]))
    row, random = album.photos()[0]._asdict(), np.random.default_rng(0)
    del row["number"]
    ids = [f"walrus-{number:04}" for number in random.permutation(4000)]
    with album.installation.database.write() as connection:
        connection.execute(insert(photos), [row | {"id": id, "owner": id} for id in ids])
    album.delete(*ids[::2])
    album.run()
    assert album.still_stored({id: id.encode() for id in ids[::2]}) == set()


def test_a_replaced_picture_and_a_cancelled_build_leave_nothing(album, halls):
    album.take(entry(halls[0], id="a"), entry(halls[1], id="b"))
    job = start_build(album.installation, DEFAULT, BuildOptions())
    while not album.keys(layout.BUILDS):
        step(album.installation)
    cancel_job(album.installation, DEFAULT, job.id)
    traces, others = album.traces("a"), album.traces("b")
    assert album.take(entry(halls[2], id="a")) == {"updated": 1}
    album.run()
    assert (album.still_stored(traces), album.keys(layout.BUILDS)) == (set(), [])
    assert album.traces("b") == others


@pytest.mark.parametrize("steps", [1, 3, 9])
def test_a_build_survives_a_deletion_at_any_point(album, halls, steps):
    album.take(*(entry(picture, id=n, title="Zanzibar" * (n == 0)) for n, picture in enumerate(halls[:3])))
    start_build(album.installation, DEFAULT, BuildOptions())
    for _ in range(steps):
        step(album.installation)
    album.delete("0")
    album.run()
    assert album.still_stored({"title": b"Zanzibar"}) == set()
    assert len(album.keys(layout.FEATURES)) == 1


def test_deleted_photos_stay_deleted_unless_they_are_restored(each_site, halls):
    def unread():
        raise AssertionError("a deleted photo was downloaded")

    album, source = Album(each_site), [entry(halls[0], id="a"), entry(halls[1]), entry(halls[2])]
    album.take(*source)
    first, second = (album.delete(photo.id) for photo in album.photos()[:2])
    assert first.job.id == second.job.id
    album.run()
    assert album.take(*source) == {"deleted": 2, "unchanged": 1}
    renamed = [Entry("", "a", source[0].metadata, unread), entry(halls[0]), entry(halls[1], id="new")]
    assert album.take(*renamed) == {"deleted": 3}
    with pytest.raises(Conflict, match="restore=true"):
        add_photo(album.installation, DEFAULT, source[0], OPERATOR)
    assert len(album.keys(layout.ORIGINALS)) == len(album.keys(layout.THUMBNAILS)) == 1
    assert album.take(*source, restore=True) == {"added": 2, "unchanged": 1}
    assert album.take(*source) == {"unchanged": 3}


def test_a_file_goes_with_its_last_photo_and_an_unknown_id_deletes_nothing(album, halls):
    album.take(entry(halls[0], id="a"), entry(halls[0], id="b"))
    with pytest.raises(NotFound, match="'c'"):
        album.delete("b", "c")
    album.delete("a")
    album.run()
    assert album.records.original(album.records.photo("b")) == halls[0]


def test_a_clean_up_between_an_imports_file_and_its_row_loses_nothing(album, halls):
    album.take(entry(halls[0], id="a"))
    importer = Importer(album.installation, DEFAULT)
    arrivals = [importer.receive(entry(halls[0], id=id)) for id in "ab"]
    album.delete("a")
    album.run()
    assert album.keys(layout.ORIGINALS) == []
    importer.add(arrivals)
    importer.finish()
    assert [(photo.id, album.records.original(photo)) for photo in album.photos()] == [("b", halls[0])]


def test_a_sweep_removes_what_a_killed_import_stored_once_that_is_old(album, halls):
    album.take(entry(halls[0]))
    Importer(album.installation, DEFAULT).receive(entry(halls[1]))
    for file in album.site.data.glob("collections/*/*/*/*"):
        os.utime(file, (0, time.time() - STRAY_SECONDS - 60))
    Importer(album.installation, DEFAULT).receive(entry(halls[2]))
    collections.sweep_collection(album.installation, DEFAULT)
    album.run()
    assert {album.installation.storage.get(key) for key in album.keys(layout.ORIGINALS)} == {halls[0], halls[2]}
    assert len(album.keys(layout.THUMBNAILS)) == 2


def test_a_failed_clean_up_is_made_up_for(each_site, halls, monkeypatch):
    album = Album(each_site)
    album.take(entry(halls[0], id="a"))
    job = album.delete("a").job
    with monkeypatch.context() as patch:
        patch.setattr(album.installation.storage, "delete", lambda _: 1 / 0)
        run_jobs(album.installation)
    assert (album.records.job(job.id).status, len(album.keys(layout.ORIGINALS))) == ("failed", 1)
    with album.installation.database.write() as connection:
        connection.execute(update(jobs).values(finished=0))
    cleanups.run(album.installation)
    run_jobs(album.installation)
    assert album.keys(layout.ORIGINALS) == []


@pytest.mark.parametrize("name", [DEFAULT, "museum"])
def test_a_deleted_collection_leaves_nothing_and_spares_the_others(site, halls, name):
    album, other = Album(site, name), Album(site, "museum-2")
    source = [entry(picture, title="Zanzibar Pavilion") for picture in halls[:2]]
    album.take(*source)
    other.take(entry(halls[2]))
    album.build()
    traces = album.traces(album.photos()[0].id) | {"title": b"Zanzibar"}
    assert album.ask(halls[0]) == ["Zanzibar Pavilion"]
    assert collections.delete_collection(album.installation, name).photos == 2
    with pytest.raises(Conflict if name == DEFAULT else NotFound):
        album.ask(halls[0])
    album.run()
    assert (album.still_stored(traces), list(album.installation.storage.keys(name))) == (set(), [])
    assert other.records.original(other.photos()[0]) == halls[2]
    assert Album(site, name).take(*source) == {"deleted": 2}


def test_marking_private_counts_at_once_and_no_import_undoes_it(album, halls):
    def mark(private):
        change_photos(album.installation, DEFAULT, Choice(["a"]), {"private": private})

    def state():
        return album.records.photo("a").private, collections.get_collection(album.installation, DEFAULT).revision

    album.take(entry(halls[0], id="a"))
    importer = Importer(album.installation, DEFAULT)
    importer.add([importer.receive(entry(halls[0], id="a", private="yes"))])  # and then it is killed
    assert state() == (True, 1)
    mark(False)
    assert state() == (False, 2)
    mark(True)
    album.take(entry(halls[0], id="a", private="no"))
    assert state() == (True, 3)


@pytest.mark.parametrize("chosen", ["before", "during", "after"])
def test_a_downsizing_collection_keeps_no_original_and_no_metadata_in_its_files(album, halls, chosen):
    def choose(now):
        if chosen == now:
            collections.change_settings(album.installation, DEFAULT, {"downsize": True})
            album.run()

    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112], exif[0x0110], exif[0x013B] = 6, "serial-4711", "ann"  # orientation, camera, artist
    Image.open(io.BytesIO(halls[0])).resize((2400, 1600)).save(file, "JPEG", exif=exif)
    source, importer = entry(file.getvalue()), Importer(album.installation, DEFAULT)
    choose("before")
    arrival = importer.receive(source)
    choose("during")
    importer.add([arrival])
    importer.finish()
    choose("after")
    album.run()
    (photo,) = album.photos()
    copy = Image.open(io.BytesIO(album.records.original(photo)))
    assert (copy.size, photo.owner, photo.downsized) == ((photo.width, photo.height), "ann", True)
    assert (copy.width * copy.height, copy.height / copy.width) == pytest.approx((DOWNSIZED_AREA, 1.5), rel=0.01)
    assert album.still_stored({"camera": b"serial-4711"}) == set()
    assert album.take(source) == {"unchanged": 1}
    assert len(album.keys(layout.ORIGINALS)) == 1
