import numpy as np
import pytest
from safetensors.numpy import load

from iconoid.services.model_files import _weights
from iconoid.settings import Settings
from iconoid.vision.features import unit
from iconoid.vision.model import WIDTH, Model
from iconoid.vision.network import build_network, checked_network
from tests.vision.views import pixels_of, wall_shots


@pytest.fixture(scope="module")
def weights():
    return _weights(Settings())


@pytest.fixture(scope="module")
def chosen(weights):
    """Built afresh: the cached network would hide a change to the code."""
    return checked_network(weights)


def test_the_8_bit_network_is_chosen_and_agrees_with_the_float_one(weights, chosen, town):
    tensors = load(weights)
    is_quantised = chosen == build_network(tensors, quantised=True)  # pytest would print a diff of megabytes
    assert is_quantised
    models = Model(chosen), Model(build_network(tensors, quantised=False))
    for shot in town.queries[::7]:
        quantised, exact = (unit(model.tokens(pixels_of(shot), 12, 16)) for model in models)
        cosines = (quantised * exact).sum(axis=1)
        assert cosines[0] > 0.96 and cosines[1:].mean() > 0.96


@pytest.mark.parametrize(("rows", "columns"), [(16, 16), (19, 10), (9, 21)])
def test_other_grids_see_the_same_things_in_the_same_places(town, chosen, rows, columns):
    def places(rows, columns):
        return (np.stack(np.divmod(np.arange(rows * columns), columns), axis=1) + 0.5) / (rows, columns)

    model = Model(chosen)
    pixels, other = (pixels_of(wall_shots(town, key)[0]) for key in ("Rose Cathedral/front", "Salt Gate/front"))
    tokens, usual = unit(model.tokens(pixels, rows, columns)), unit(model.tokens(pixels, 12, 16))
    assert tokens.shape == (1 + rows * columns, WIDTH)
    assert tokens[0] @ usual[0] > tokens[0] @ unit(model.tokens(other, rows, columns))[0] + 0.1
    blank = np.full_like(pixels, 128)  # only the position embeddings tell its patches apart
    for a, b in (tokens, usual), (unit(model.tokens(blank, rows, columns)), unit(model.tokens(blank, 12, 16))):
        nearest = (a[1:] @ b[1:].T).argmax(axis=1)
        assert np.median(np.linalg.norm(places(rows, columns) - places(12, 16)[nearest], axis=1)) < 0.15
