import io
from functools import cache, partial
from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.common_landmark import describe, f_measure, measure, search
from benchmarks.hardships import as_jpeg
from benchmarks.marks.styles import Style
from iconoid.discovery.common_landmark.growing import GrowthOptions, grow
from iconoid.discovery.common_landmark.phrases import COUNT, Similarities, dominant_cluster, sample_phrases
from iconoid.services.common_landmark import MethodName
from iconoid.vision.boxes import agreement
from tests.installations import views_of

PAPER = [  # precision, recall and F of LF, VP and VP+RM, on each of its four sets
    *[(1.000, 0.400, 0.571), (0.667, 0.700, 0.683), (1.000, 0.600, 0.750)],
    *[(1.000, 0.300, 0.462), (0.857, 0.900, 0.878), (0.857, 0.900, 0.878)],
    *[(0.556, 0.250, 0.345), (0.643, 0.900, 0.750), (0.692, 0.900, 0.783)],
    *[(1.000, 0.250, 0.400), (0.722, 0.650, 0.684), (1.000, 0.550, 0.710)],
]


@pytest.fixture(scope="module", params=get_args(MethodName))
def find(request, model):
    described = cache(partial(describe, request.param, model))
    return lambda pictures: search(request.param, list(map(described, pictures)))


@pytest.fixture(scope="module")
def unrelated(town):
    alone = [views_of(town, building.name)[0] for building in town.buildings[:3]]
    return [shot.jpeg for shot in alone + town.strangers[-3:]]


def drawn_on(pictures, style):
    return [as_jpeg(style.draw(Image.open(io.BytesIO(data)), n).picture) for n, data in enumerate(pictures)]


def test_the_f_measure_is_the_papers():
    for precision, recall, f in PAPER:
        assert f_measure(precision, recall) == pytest.approx(f, abs=0.001)
    assert measure(range(2, 23), range(20)) == pytest.approx((0.857, 0.900, 0.878), abs=0.001)
    assert measure([], range(20)) == (0, 0, 0)


def test_the_object_that_most_share_is_found_and_boxed(find, mixed):
    name, shots = mixed
    found = find([shot.jpeg for shot in shots])
    assert sorted(found) == [1, 3, 5, 7, 9]
    for place, showing in found.items():
        assert agreement(showing.box * np.tile(shots[place].size, 2), np.array(shots[place].shows[name])) >= 0.6
        assert 0.5 <= showing.score < 1
        assert all(pair.picture == place != pair.other in found for pair in showing.bag)


def test_unrelated_and_blank_pictures_have_nothing_in_common(find, unrelated):
    blanks = [as_jpeg(Image.new("RGB", size, "white")) for size in ((640, 480), (640, 480), (1, 1), (1, 900))]
    assert find(unrelated + blanks) == {}


@pytest.mark.parametrize("style", [Style("centred", 1029), Style("corner", 3003)], ids=lambda style: style.kind)
def test_a_watermark_is_no_object(find, unrelated, style):
    assert find(drawn_on(unrelated, style)) == {}


def test_a_watermark_on_every_picture_hides_no_object(find, mixed):
    assert sorted(find(drawn_on([shot.jpeg for shot in mixed[1][:6]], Style("corner", 3003)))) == [1, 3, 5]


def test_two_copies_share_an_object(find, unrelated):
    found = find([unrelated[0], unrelated[3], unrelated[0]])
    assert sorted(found) == [0, 2]


def test_a_box_is_placed_within_a_frame(find, mixed):
    name, shots = mixed
    canvas = Image.new("RGB", (shots[1].size[0] + 400, shots[1].size[1]))
    canvas.paste(Image.open(io.BytesIO(shots[1].jpeg)), (200, 0))
    box = find([as_jpeg(canvas), shots[3].jpeg, shots[5].jpeg])[0].box * np.tile(canvas.size, 2)
    assert agreement(box, np.add(shots[1].shows[name], (200, 0, 200, 0))) >= 0.6


@pytest.mark.parametrize("seed", range(3))
def test_a_region_grows_from_rough_seeds_over_what_is_shared_and_no_further(seed):
    rng, options = np.random.default_rng(seed), GrowthOptions()
    first, other = (cv2.resize(rng.integers(0, 256, (40, 60, 3), np.uint8), (360, 240)) for _ in range(2))
    truth = np.array([[0.85, -0.1, 30], [0.1, 0.85, 5], [0, 0, 1]]) + rng.normal(0, [[0.03], [0.03], [1e-4]], (3, 3))
    other[:, :180] = first[:, :180]
    second = cv2.warpPerspective(other, truth, (360, 240))

    def carried(points):
        return cv2.perspectiveTransform(np.array([points], float), truth)[0]

    starts = [(60, 60), (120, 170), (290, 120)]  # the last is in the part that differs
    seeds = np.array([np.c_[[[0.85, -0.1], [0.1, 0.85]], carried([each])[0], each] for each in starts])
    gains, places = grow(first, second, seeds, options)

    sizes = np.count_nonzero(gains, axis=(1, 2))
    assert sizes.max() > 0.8 * (180 // options.spacing) * (240 // options.spacing)
    assert sizes.sum() - sizes.max() < 3  # the two true ones have merged
    held = gains[sizes.argmax()] > 0
    nodes = np.argwhere(held)[:, ::-1] * options.spacing
    assert nodes[:, 0].max() <= 180 + options.spacing
    assert np.median(np.hypot(*(places[sizes.argmax()][held] - carried(nodes)).T)) < 1


def test_phrases_lie_within_their_picture():
    phrases = sample_phrases((2, 0.5), np.random.default_rng(0))
    assert (phrases >= 0).all() and (phrases <= np.array([2, 0.5, 2, 0.5]) + 1e-9).all()
    assert (phrases[:, :2] < phrases[:, 2:]).all()


def test_the_dominant_cluster_spans_most_pictures_and_is_of_phrases_so_that_a_wide_view_joins_no_neighbours():
    def alike(first, second, phrases, value):
        values = np.zeros((COUNT, COUNT))
        values[phrases] = value
        return Similarities(first, second, values)

    left = [alike(0, 1, (0, 0), 20), alike(1, 2, (0, 0), 10), alike(2, 3, (0, 0), 10), alike(3, 4, (0, 0), 5)]
    right = [alike(3, 5, (7, 0), 90), alike(5, 6, (0, 0), 90)]  # picture 3 shows both, in different phrases
    assert dominant_cluster(left + right, threshold=9, certain=16) == [0, 1, 2]
    assert dominant_cluster(left + right, threshold=9, certain=30) == [4, 5]
    assert dominant_cluster(left, threshold=9, certain=30) == []
