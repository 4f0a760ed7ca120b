import numpy as np
import pytest

from iconoid.vision.features import PixelView
from iconoid.vision.orientation import turns_to_upright
from iconoid.vision.tiles import Tile
from tests.vision.views import pixels_of


@pytest.mark.parametrize("turns", range(4))
def test_the_turns_found_set_most_photos_upright(town, model, turns):
    photos = [Tile(turns=-turns).cut(pixels_of(shot)) for shot in town.queries[:18:3]]
    found = [turns_to_upright(PixelView(pixels, model).embedding) for pixels in photos]
    assert np.mean(np.equal(found, turns)) > 0.6
