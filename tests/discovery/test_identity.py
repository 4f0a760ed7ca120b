import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.discovery.identity import carry_ids

groups = st.lists(st.frozensets(st.integers(0, 15), min_size=1), max_size=6, unique=True)


def span(start, stop):
    return set(range(start, stop))


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        pytest.param([span(10, 16), span(0, 10)], [("b", []), ("a", [])], id="reordered"),
        pytest.param([span(0, 10) | span(100, 200)], [("a", [])], id="grown"),
        pytest.param([span(0, 2)], [("a", [])], id="shrunk"),
        pytest.param([span(0, 3), span(3, 10)], [(None, []), ("a", [])], id="split"),
        pytest.param([span(0, 3), span(3, 7), span(7, 10)], [(None, []), ("a", []), (None, [])], id="split in three"),
        pytest.param([span(0, 16)], [("a", ["b"])], id="merged"),
        pytest.param([span(0, 15), {15}], [("a", ["b"]), (None, [])], id="merged but for a scrap"),
        pytest.param([span(0, 12), span(12, 16)], [("a", []), ("b", [])], id="photos moved"),
        pytest.param([span(8, 10) | span(100, 110)], [(None, [])], id="a new neighbour"),
        pytest.param([span(10, 60), span(10, 16)], [(None, []), ("b", [])], id="a new one in all its photos"),
    ],
)
def test_ids_follow_their_photos(found, expected):
    assert carry_ids({"b": span(10, 16), "a": span(0, 10)}, found) == expected


def test_the_older_of_two_equals_keeps_its_id_in_a_merge():
    assert carry_ids({"z": {0, 1}, "a": {2, 3}}, [span(0, 4)]) == [("z", ["a"])]


@given(groups, st.data())
def test_unchanged_landmarks_keep_their_ids_however_they_overlap(photos, data):
    known = {str(number): set(each) for number, each in enumerate(photos)}
    order = data.draw(st.permutations(list(known)))
    assert carry_ids(known, [known[landmark] for landmark in order]) == [(landmark, []) for landmark in order]


@given(groups, groups)
def test_an_id_goes_to_one_landmark_at_most_and_only_with_photos(before, after):
    known = {str(number): set(each) for number, each in enumerate(before)}
    used = []
    for photos, (kept, absorbed) in zip(after, carry_ids(known, after), strict=True):
        assert kept or not absorbed
        used += (ids := [kept, *absorbed] if kept else [])
        assert all(known[landmark] & photos for landmark in ids)
    assert len(used) == len(set(used))
