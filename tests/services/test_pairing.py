import pytest

from benchmarks.sites import Site
from iconoid.catalog.migrating import revisions
from iconoid.errors import Unavailable
from iconoid.services.pairing import MARK


def test_a_machine_without_the_sites_storage_is_refused_until_it_is_told_that_this_is_it(postgres, tmp_path):
    first, second = (Site(tmp_path / name, database_url=url) for url in [postgres.new_database()] for name in "ab")
    mark = first.open().storage.get(MARK).decode().split()[0]
    with pytest.raises(Unavailable, match=f"give every machine the same.*write {mark} to"):
        second.open()
    (second.data / "collections" / MARK).write_text(f"{mark}\n")
    assert second.open().storage.get(MARK).decode() == f"{mark} {revisions()[-1]}"


def test_storage_in_a_newer_format_is_refused_and_left_as_it_is(site):
    storage = site.open().storage
    storage.put(MARK, newer := storage.get(MARK).split()[0] + b" 9999 and more")
    with pytest.raises(Unavailable, match="collections was written by a newer Iconoid: its format is '9999'"):
        site.open()
    assert storage.get(MARK) == newer


def test_another_databases_storage_is_refused_except_to_restore_its_backup(postgres, tmp_path, town):
    (picture := tmp_path / "one.jpg").write_bytes(town.photos[0].jpeg)
    embedded, moved = Site(tmp_path), Site(tmp_path, database_url=postgres.new_database())
    embedded.run("import", picture)
    with pytest.raises(Unavailable, match="files of another database"):
        moved.open()
    embedded.run("backup", tmp_path / "site.zip")
    assert moved.run("restore", tmp_path / "site.zip").stdout.startswith("Restored 1 photo,")
    with pytest.raises(Unavailable, match="files of another database"):  # as in a shell that lacks the variable
        embedded.open()
    moved.open()
