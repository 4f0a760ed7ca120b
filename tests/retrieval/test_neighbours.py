import numpy as np
import pytest

from iconoid.retrieval import neighbours
from iconoid.retrieval.neighbours import Cells
from iconoid.vision.features import unit


def crowds(count):
    rng = np.random.default_rng(0)
    return unit(rng.normal(size=(100, 32))[rng.integers(100, size=count)] + rng.normal(0, 0.4, (count, 32)))


def test_a_small_collection_is_searched_exactly(monkeypatch):
    monkeypatch.setattr(neighbours, "_ROUND", 1200)
    embeddings = crowds(1500)
    cosines, rows = Cells(embeddings).search(embeddings, 5, -1)
    assert cosines == pytest.approx(-np.sort(-embeddings @ embeddings.T)[:, :5], abs=1e-5)
    assert cosines == pytest.approx(np.einsum("nd,nkd->nk", embeddings, embeddings[rows]), abs=1e-5)


def test_a_tenth_of_the_cells_hold_nearly_all_neighbours():
    embeddings = crowds(2000)
    found, exact = (Cells(embeddings, probes, 50).search(embeddings, 10, -1)[1] for probes in (4, 40))
    assert (found[:, :, None] == exact[:, None]).any(axis=2).mean() > 0.98


@pytest.mark.parametrize("count", [0, 1, 2])
def test_rows_are_padded_where_too_few_are_alike_enough(count):
    embeddings = np.eye(2, dtype=np.float32)
    rows = Cells(embeddings[:count]).search(embeddings, 3, 0.5)[1]
    assert rows.tolist() == [[photo if photo < count else -1, -1, -1] for photo in range(2)]
