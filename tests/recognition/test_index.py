import numpy as np
import pytest

from iconoid.recognition.index import REFERENCE, Index
from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import unit


@pytest.mark.parametrize("count", [0, 20])
def test_an_index_survives_its_bytes(count):
    rng = np.random.default_rng(0)
    embeddings = unit(rng.normal(size=(20, 16)))
    references = np.array([(2**40 + row, row // 3, rng.random(4)) for row in range(count)], REFERENCE)
    index = Index(references, Shortlist.of(embeddings[:count]))
    stored = Index.from_bytes(index.to_bytes())
    np.testing.assert_array_equal(stored.references, references, strict=True)
    np.testing.assert_equal(stored.shortlist.search(embeddings, 5), index.shortlist.search(embeddings, 5))
