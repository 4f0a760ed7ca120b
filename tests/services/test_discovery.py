import numpy as np
import pytest

from iconoid.catalog.collections import DEFAULT, get_collection
from iconoid.geo import Position
from iconoid.services.build.state import load_graph, load_nodes
from iconoid.services.stages import Assignment
from tests.installations import query_of, views_of
from tests.services.test_build import add, ask, build

HALL, MUSEUM = "Turquoise Hall", "Maritime Museum"


@pytest.mark.parametrize("engine", ["dinov2", "words"])
def test_every_method_builds_and_recognises(site, town, engine):
    installation = site.open()
    for name in HALL, MUSEUM:
        for shot in views_of(town, name)[:8]:
            add(installation, shot.jpeg, tags=(name,))
    for options in (
        {"discovery": "spectral"},
        {"discovery": "min-hash"},
        {"discovery": "hybrid"},
        {"seeds": "min-hash"},
        {"seeds": "random", "seed_share": 0.5},
    ):
        build(installation, engine=engine, **options)
        assert [each.name for each in ask(installation, query_of(town, HALL).jpeg)] == [HALL], options
    assert build(installation, seeds="random", seed_share=0.01)["landmarks"] <= 1


def test_bins_keep_distant_photos_apart_and_one_without_a_position_matches_both(site, town):
    installation, paris, rome = site.open(), Position(48.85, 2.35), Position(41.9, 12.5)
    places = np.array([-1, 0, 0, 0, 1, 1, 1])
    for shot, place in zip(views_of(town, HALL), places, strict=False):
        add(installation, shot.jpeg, position=(paris, rome, None)[place])

    def matched_places(**options):
        build(installation, **options)
        with installation.database.read() as connection:
            built = Assignment(installation, DEFAULT, "", get_collection(connection, DEFAULT).published, {}, None)
        photos = np.sort(load_nodes(built).photos, order="node")["photo"]
        return set(map(tuple, np.sort(places[photos - 1][load_graph(built).ends]).tolist()))

    assert matched_places(bin_metres=200) == {(-1, 0), (-1, 1), (0, 0), (1, 1)}
    assert (0, 1) in matched_places()
