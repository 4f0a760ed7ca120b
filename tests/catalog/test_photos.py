import io

from PIL import Image
from sqlalchemy import event

from benchmarks.simulated_builds import Simulation
from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.photos import count_without_features
from iconoid.services.collections import change_settings
from iconoid.services.landmarks import Catalogs
from iconoid.services.records import Records
from iconoid.sources.metadata import Metadata
from iconoid.storage import layout
from iconoid.vision.fingerprint import features_fingerprint
from tests.installations import run_jobs


def test_postgres_finds_the_photos_without_features_by_a_join(postgres, tmp_path):
    installation, statements = Site(tmp_path, database_url=postgres.new_database()).open(), []
    Simulation(installation).add([Metadata()] * 3)
    with installation.database.read() as connection:
        event.listen(connection, "before_cursor_execute", lambda *arguments: statements.append(arguments[2:4]))
        assert [count_without_features(connection, DEFAULT, each) for each in (features_fingerprint(), "old")] == [0, 3]
        text, parameters = statements[0]
        assert "Anti Join" in str(connection.exec_driver_sql(f"EXPLAIN {text}", parameters).all())


def test_downsizing_a_photo_leaves_the_portrait_of_its_landmark_stored(site):
    world = Simulation(installation := site.open())
    world.build([world.add([Metadata()] * 3)])
    Image.linear_gradient("L").save(file := io.BytesIO(), "JPEG")
    installation.storage.put(layout.original(DEFAULT, f"{1:064}"), file.getvalue())
    change_settings(installation, DEFAULT, {"downsize": True})
    run_jobs(installation)
    assert Records(installation, DEFAULT).photo("1").downsized
    assert Catalogs(installation).current(DEFAULT).basis.findings[0].portrait
