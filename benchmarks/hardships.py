"""Ways to make a photo harder to recognise. The benchmark uses each at its stated strength; training varies them."""

import io
from typing import NamedTuple

from PIL import Image


class Placement(NamedTuple):
    """A box within a picture. All four are shares: `x` and `y` of the room that the box leaves."""

    width: float
    height: float
    x: float
    y: float

    def box(self, picture: Image.Image) -> tuple[int, int, int, int]:
        width, height = int(picture.width * self.width), int(picture.height * self.height)
        left, top = round((picture.width - width) * self.x), round((picture.height - height) * self.y)
        return left, top, left + width, top + height


PLACEMENTS = {
    "covered": Placement(1 / 2, 2 / 3, 0, 1),  # of what hides the photo
    "detail": Placement(1 / 3, 1 / 3, 1 / 2, 1 / 2),  # of the part that is kept
    "small": Placement(1 / 2, 1 / 2, 1, 0),  # of the photo within another
    "turned": Placement(1, 1, 0, 0),
}


def harden(photo: Image.Image, other: Image.Image, hardship: str, placement: Placement) -> Image.Image:
    """`other` is an unrelated picture."""
    box = placement.box(photo)
    if hardship == "turned":
        return photo.rotate(90, expand=True)
    if hardship == "detail":
        return photo.crop(box).resize(photo.size)
    back, front = (photo, other) if hardship == "covered" else (other, photo)
    result = back.resize(photo.size)
    result.paste(front.resize((box[2] - box[0], box[3] - box[1])), box)
    return result


def as_jpeg(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.convert("RGB").save(file, "JPEG", quality=90)
    return file.getvalue()
