import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.recognition import measures
from iconoid.recognition.measures import Truth


def showing(*names, also=(), labelled=True):
    return Truth(frozenset(names), frozenset([*names, *also]), labelled)


A, B, CLUTTER, UNKNOWN = showing("a"), showing("b"), showing(), showing(labelled=False)


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6))
def test_a_clustering_is_pure_and_whole_against_itself(sizes):
    clusters = [[showing(str(label))] * size for label, size in enumerate(sizes)]
    photos = [photo for cluster in clusters for photo in cluster]
    assert measures.purity(clusters) == measures.recall(clusters, photos) == 1
    assert (measures.purity([photos]), measures.recall([photos], photos)) == (max(sizes) / len(photos), 1)
    apart = [[photo] for photo in photos]
    assert (measures.purity(apart), measures.recall(apart, photos)) == (1, len(sizes) / len(photos))


def test_clutter_spoils_a_cluster_and_an_unlabelled_photo_does_not():
    beside = showing("b", also=["a"])
    clusters, left_out = [[A, A, A, beside, CLUTTER, UNKNOWN], [A, B, B], [UNKNOWN]], [A, showing("c")]
    photos = [*left_out, *(photo for cluster in clusters for photo in cluster)]
    assert (measures.purity(clusters), measures.recall(clusters, photos)) == (5 / 8, 5 / 9)
    assert measures.recoveries(clusters, photos) == {"a": (5, 0, 3, 4 / 5), "b": (3, 1, 2, 2 / 3), "c": (1, None, 0, 0)}
    assert measures.purity([[UNKNOWN]]) is measures.recall([], []) is None


@given(st.lists(st.lists(st.sampled_from(["good", "ok", "bad", None]), max_size=5), min_size=1))
def test_ok_includes_good_and_three_answers_include_one(answers):
    (good_1, good_3), (ok_1, ok_3) = ([measures.top_share(answers, r, n) for n in (1, 3)] for r in ("good", "ok"))
    assert good_1 <= min(ok_1, good_3) <= max(ok_1, good_3) <= ok_3


def test_only_the_first_answers_count():
    answers = [["good"], ["ok", "good"], ["bad", None, "ok", "good"], ["bad", "bad", "bad", "good"], []]
    assert [measures.top_share(answers, r, n) for n in (1, 3) for r in ("good", "ok")] == [0.2, 0.4, 0.4, 0.6]


@given(st.lists(st.booleans()).filter(any), st.integers(0, 3))
def test_average_precision_is_the_textbook_one(hits, missing):
    whole = np.mean([np.mean(hits[: rank + 1]) for rank, hit in enumerate(hits) if hit])
    expected = whole * sum(hits) / (sum(hits) + missing)
    assert measures.average_precision(hits, sum(hits) + missing) == pytest.approx(expected)


def test_answers_with_one_score_are_one_point_of_the_curve():
    curve = measures.precision_recall([0.5, 0.9, 0.5, 0.2], [True, True, False, False], positives=4)
    assert np.array(curve) == pytest.approx(np.array([[0.9, 0.5, 0.2], [1, 2 / 3, 1 / 2], [1 / 4, 1 / 2, 1 / 2]]))
    assert not len(measures.precision_recall([], [], 0).scores)


def test_calibration_error_is_the_gap_in_each_bin_by_its_size():
    bins = measures.calibration([1, 0.9, 0.95, 0.25], [True, True, False, False])
    assert np.array(bins) == pytest.approx(np.array([[1, 0.25, 0], [3, 0.95, 2 / 3]]))
    assert measures.calibration_error(bins) == pytest.approx((0.25 + 3 * (0.95 - 2 / 3)) / 4)
    assert measures.calibration_error(measures.calibration([0.75] * 4, [1, 1, 1, 0])) == 0
    assert measures.calibration_error(measures.calibration([], [])) is None


@pytest.mark.parametrize(
    ("names", "naming"),
    [
        (["Sacré-Cœur", "sacre coeur"], "right"),
        ([None, "The Coeur Sacré"], "right"),
        (["St. Paul's"], "allowed"),
        (["Sacre Coeur Chapel"], "wrong"),
        ([None], None),
    ],
)
def test_a_name_is_right_however_it_is_written_and_no_other_is(names, naming):
    assert showing("Sacre Coeur", also=["st pauls"]).naming(names) == naming
