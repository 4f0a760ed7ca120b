"""The drawn town's photos as the matcher sees them."""

from iconoid.vision.features import PixelView
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA


def pixels_of(shot):
    return decode(shot.jpeg, WORKING_AREA).pixels


def stored_view(pixels, model):
    return PackedView(pack(PixelView(pixels, model)))


def wall_shots(town, key):
    """Photos of one whole wall and no other, each by a different owner."""
    shots = [shot for shot in town.photos if shot.homographies.keys() == {key} and not shot.detail]
    return list({shot.owner: shot for shot in shots}.values())
