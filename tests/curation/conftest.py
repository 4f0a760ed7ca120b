import pytest

from benchmarks.simulated_builds import Simulation
from iconoid.catalog.collections import DEFAULT
from iconoid.services.editing import Editor
from iconoid.services.landmark_fields import LandmarkFields
from iconoid.services.landmarks import Catalogs
from iconoid.services.photos import Choice, change_photos, delete_photos
from iconoid.sources.metadata import Metadata


class Curated(Simulation):
    """Simulated builds, with short ways to edit and to look at their catalog."""

    def __init__(self, installation):
        super().__init__(installation)
        self.catalogs = Catalogs(installation)
        self.editor = Editor(self.catalogs, DEFAULT, "key_1")

    def shots(self, count, title=None, **fields):
        """Each by another owner, unless one is given."""
        start = self.count
        return self.add(Metadata(title, **{"owner": f"owner {start + n}"} | fields) for n in range(count))

    @property
    def catalog(self):
        """A process that has followed every change must see what one that has just started sees."""
        catalog = self.catalogs.current(DEFAULT)
        assert catalog.landmarks == Catalogs(self.installation).current(DEFAULT).landmarks
        return catalog

    @property
    def ids(self):
        return [landmark.id for landmark in self.catalog.landmarks]

    def __getitem__(self, landmark):
        return self.catalog.landmark(landmark)

    def photos(self):
        """By landmark id."""
        catalog = self.catalog
        return {each.id: sorted(self.catalogs.photos_in(catalog, each)) for each in catalog.landmarks}

    def set(self, landmark, **fields):
        return self.editor.set(landmark, LandmarkFields(**fields)).edit

    def split(self, landmark, photos, **fields):
        return self.editor.split(landmark, list(map(str, photos)), LandmarkFields(**fields))

    def declare(self, photos, **fields):
        return self.editor.declare(list(map(str, photos)), LandmarkFields(**fields))

    def delete(self, photos):
        delete_photos(self.installation, DEFAULT, Choice(list(map(str, photos))))

    def change(self, photos, **fields):
        change_photos(self.installation, DEFAULT, Choice(list(map(str, photos))), fields)


@pytest.fixture
def world_on():
    return lambda site: Curated(site.open())


@pytest.fixture
def world(site, world_on):
    return world_on(site)


@pytest.fixture
def two(world):
    """The ids of a published mill and bridge, of photos 1 to 6 and 7 to 10."""
    world.build([world.shots(6, "Old Mill")], [world.shots(4, "Iron Bridge")])
    return world.ids
