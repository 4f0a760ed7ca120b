import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from iconoid.geo import Position, moved
from iconoid.retrieval.bins import bins_of, may_meet, nearest_in_bins
from iconoid.retrieval.neighbours import by_embedding
from iconoid.vision.features import unit

places = st.builds(Position, st.floats(-80, 80), st.floats(-180, 180) | st.just(179.9999))
NOWHERE = (np.nan, np.nan)


@given(places, st.floats(-99, 99), st.floats(-99, 99), st.floats(0, 7))
def test_photos_half_a_bin_apart_always_meet_and_distant_ones_never(place, east, north, angle):
    far = moved(place, 290 * np.cos(angle), 290 * np.sin(angle))
    bins = bins_of(np.array([place, moved(place, east, north), far, NOWHERE]), 200)
    assert [may_meet(bins, 0, other) for other in (1, 2, 3)] == [True, False, True]


@given(st.integers(0, 10**6), st.integers(0, 30))
def test_each_photo_gets_the_nearest_of_its_bins_and_one_without_a_position_those_of_all(seed, count):
    rng = np.random.default_rng(seed)
    embeddings, positions = unit(rng.normal(size=(count, 4))), rng.uniform(48, 48.005, (count, 2))
    positions[::4] = NOWHERE
    bins = bins_of(positions, 200)
    for photo, row in enumerate(nearest_in_bins(by_embedding(embeddings, 0), bins, 5)):
        cosines = embeddings @ embeddings[photo]
        allowed = (cosines >= 0) & ((bins == bins[photo]).any(axis=1) | (photo % 4 == 0))
        expected = [other for other in np.argsort(-cosines) if allowed[other]][:5]
        assert [other for other in row if other not in (-1, photo)] == expected[1:]
