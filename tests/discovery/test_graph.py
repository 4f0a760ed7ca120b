import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.discovery.graph import GraphOptions, components, incidence, match_graph
from iconoid.vision.evidence import EVIDENCE

OPTIONS = GraphOptions(inliers=(14, 7), at_cosines=(0.5, 0.7), patch_strength=6, coarse_cosine=0.78, bridge_cosine=0.85)
edges = st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=30)


def as_pairs(rows):
    return np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)


def matches_from(*rows):
    """A row is (first, second, cosine, inliers, patch strength). Gives (first, second, exact) for each match."""
    evidence = np.zeros(len(rows), EVIDENCE)
    evidence["cosine"], evidence["exact"]["strength"], evidence["coarse"]["strength"] = np.array(rows).T[2:]
    evidence["exact"]["homography"] = evidence["coarse"]["homography"] = np.eye(3)
    graph = match_graph(np.ones(8), as_pairs(rows), evidence, OPTIONS)
    return {(*ends, exact) for ends, exact in zip(graph.ends.tolist(), graph.exact.tolist(), strict=True)}


@given(edges)
def test_components_equal_those_of_merged_sets(rows):
    part = {photo: {photo} for photo in range(20)}
    for a, b in rows:
        part |= dict.fromkeys(joined := part[a] | part[b], joined)
    assert components(as_pairs(rows), 20).tolist() == [min(part[photo]) for photo in range(20)]


@given(edges)
def test_incidence_lists_each_photos_matches_in_order(rows):
    starts, incident = incidence(as_pairs(rows), 20)
    for photo in range(20):
        expected = [match for match, ends in enumerate(rows) for end in ends if end == photo]
        assert incident[starts[photo] : starts[photo + 1]].tolist() == expected


@pytest.mark.parametrize(
    ("cosine", "inliers", "patches", "kinds"),
    [
        pytest.param(0.4, 14, 0, [True], id="many inliers"),
        pytest.param(0.4, 13, 0, [], id="too few for unlike photos"),
        pytest.param(0.75, 7, 0, [True], id="enough for like ones"),
        pytest.param(0.99, 0, 5, [], id="never the cosine alone"),
        pytest.param(0.7, 0, 50, [], id="never patches alone"),
        pytest.param(0.8, 0, 6, [False], id="both"),
        pytest.param(0.4, 14, 6, [True, False], id="patches that inliers vouch for"),
    ],
)
def test_evidence_gives_an_exact_match_a_coarse_one_both_or_none(cosine, inliers, patches, kinds):
    assert matches_from((0, 1, cosine, inliers, patches)) == {(0, 1, exact) for exact in kinds}


@pytest.mark.parametrize("in_second", [False, True])
@pytest.mark.parametrize(("shift", "kinds"), [(0.45, [True, False]), (0, [True])])
def test_a_coarse_match_must_agree_with_the_exact_one(shift, kinds, in_second):
    def sideways(x):
        return [[1, 0, x], [0, 1, 0], [0, 0, 1]]

    evidence = np.zeros(1, EVIDENCE)
    evidence["cosine"], evidence["exact"] = 0.9, (50, False, (0, 0, 0.5, 1), sideways(0.5))
    evidence["coarse"] = 50, in_second, (0, 0, 1, 1), sideways(-shift if in_second else shift)
    assert match_graph(np.ones(2), np.array([[0, 1]]), evidence, OPTIONS).exact.tolist() == kinds


def test_a_coarse_match_between_established_groups_needs_a_higher_cosine():
    groups = [(a, b, 0.9, 50, 0) for a, b in ((0, 1), (1, 2), (3, 4), (4, 5), (6, 7))]
    coarse = [(0, 3, 0.8, 0, 20), (1, 4, 0.9, 0, 20), (0, 2, 0.8, 0, 20), (0, 6, 0.8, 0, 20)]
    assert {(a, b) for a, b, exact in matches_from(*groups, *coarse) if not exact} == {(1, 4), (0, 2), (0, 6)}


def test_the_photo_that_holds_the_box_comes_first_and_frames_have_unit_area():
    evidence = np.zeros(1, EVIDENCE)
    evidence["exact"], evidence["coarse"] = (
        (50, True, (0, 0, 0.5, 2), np.eye(3)),
        (50, False, (0, 0, 2, 0.5), np.eye(3)),
    )
    graph = match_graph(np.array([4, 0.25]), np.array([[0, 1]]), evidence, OPTIONS)
    assert graph.ends.tolist() == [[1, 0], [0, 1]]
    assert graph.boxes.tolist() == graph.frames[graph.ends[:, 0]].tolist() == [[0, 0, 0.5, 2], [0, 0, 2, 0.5]]
