import sqlite3
from contextlib import closing

from sqlalchemy import update

from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.jobs import get_job
from iconoid.catalog.leftovers import PRUNED, start_cleanup
from iconoid.catalog.tables.jobs import tasks
from tests.installations import run_jobs


def test_a_deletion_never_relies_on_a_clean_up_that_leaves_the_database_file_alone(site):
    installation = site.open()
    with installation.database.write() as connection:
        start_cleanup(connection, DEFAULT)  # the week's sweep
    run_jobs(installation)
    with installation.database.write() as connection:
        jobs = [start_cleanup(connection, DEFAULT, pruned=pruned) for pruned in (True, False, False, True)]
    assert [job.subject for job in jobs[:2]] == [PRUNED, ""]
    assert jobs[2].id == jobs[1].id
    assert jobs[3].id in {jobs[0].id, jobs[1].id}


def test_the_database_file_is_written_anew_only_once_although_its_log_is_then_in_use(tmp_path, monkeypatch):
    installation, rewrites = Site(tmp_path).open(), []
    database, rewrite = installation.database, installation.database.dialect.rewrite
    with database.write() as connection:
        job = start_cleanup(connection, DEFAULT).id
    with closing(sqlite3.connect(database.dialect.place)) as reader:

        def rewrite_beside_a_reader():
            reader.executescript("BEGIN; SELECT * FROM jobs")
            rewrites.append(rewrite())

        monkeypatch.setattr(database.dialect, "rewrite", rewrite_beside_a_reader)
        run_jobs(installation)
    with database.write() as connection:
        assert get_job(connection, DEFAULT, job).error == "waiting, since the database is busy"
        connection.execute(update(tasks).values(due=0))
    run_jobs(installation)
    with database.read() as connection:
        assert (get_job(connection, DEFAULT, job).status, len(rewrites)) == ("succeeded", 1)
