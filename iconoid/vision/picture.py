"""The bytes of a file -> an upright, reduced RGB picture."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image

from iconoid import limits
from iconoid.errors import TooLarge, UnreadablePicture
from iconoid.isolation import isolated
from iconoid.vision.memory import room_for
from iconoid.vision.scans import coarse_scans

FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF or TIFF"

# Pillow's names for the only decoders that see users' bytes. AVIF comes before HEIF, which also claims some AVIF files.
_MEDIA_TYPES = {
    "JPEG": "image/jpeg",
    "PNG": "image/png",
    "WEBP": "image/webp",
    "AVIF": "image/avif",
    "HEIF": "image/heic",
    "TIFF": "image/tiff",
}
_TURNS = {  # by EXIF orientation; from 5 on, the sides swap
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# A camera's picture that is wanted at no more than this, and at a quarter of its size or less, is reduced by quicker
# means. They move a photo's pixels by one or two levels of 255.
_HASTY_AREA, _CAMERA_PIXELS = 1_000_000, 4_000_000
_LEAST_THUMBNAIL = 55_000  # pixels; one that is 320 long has more, up to 16:9

pillow_heif.register_heif_opener(depth_images=False, aux_images=False, decode_threads=1)  # one picture a core
Image.MAX_IMAGE_PIXELS = limits.PIXELS  # Pillow's own default refuses a 200-megapixel phone photo
# Pillow warns of every flaw in metadata. The filter is permanent because catch_warnings is not thread-safe.
warnings.filterwarnings("ignore", module=r"PIL\.")


@dataclass(frozen=True)
class Picture:
    pixels: NDArray[np.uint8]  # (h, w, 3) RGB, upright, reduced
    width: int  # of the full upright picture
    height: int
    media_type: str


def check_file_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise TooLarge(f"the file is larger than the limit of {limits.FILE_BYTES / 2**20:g} MiB")


def open_image(data: bytes) -> Image.Image:
    """Read the header alone, so that a picture past the limits costs nothing. Only for `isolated` functions."""
    check_file_size(len(data))
    decoders = _decoders_for(data)
    with _naming_damage():
        image = Image.open(io.BytesIO(data), formats=decoders)
    if image.width * image.height > limits.PIXELS:
        raise _too_many_pixels()
    return image


@isolated
def check_header(data: bytes) -> None:
    open_image(data).close()


@isolated
def decode(data: bytes, area: int) -> Picture:
    """Decode to about `area` pixels, or fewer if the picture is smaller."""
    image = open_image(data)
    width, height = image.size
    hasty = area <= _HASTY_AREA and width * height >= max(16 * area, _CAMERA_PIXELS)
    if hasty and image.info.get("progressive"):
        image = open_image(coarse_scans(data))
    # The JPEG decoder calls a file with several frames MPO.
    media_type = _MEDIA_TYPES.get(image.format or "", "image/jpeg")
    with _naming_damage():
        # JPEG decodes at a half, a quarter or an eighth of its size; HEIC offers its thumbnail if that is enough.
        draft = image.draft(None, size := _reduced_size(width, height, area))
    with room_for(image), closing(image), _naming_damage():
        if image.format == "HEIF" and not draft:
            return Picture(_reduced_heic(data, size, hasty), width, height, media_type)
        image.load()
        if draft is None:
            width, height = image.size  # TIFF turns itself upright as it loads, and then drops its tag
        size, orientation = _reduced_size(width, height, area), _orientation(image)
        reduced = _as_rgb(_resized(_resizable(image), size, draft[1] if draft else None, hasty))
    if orientation:
        reduced = reduced.transpose(_TURNS[orientation])
        if orientation >= 5:
            width, height = height, width
    return Picture(np.array(reduced), width, height, media_type)


def embedded_thumbnail(data: bytes) -> Picture | None:
    """That of a large HEIC, in a hundredth of the time. Its `width` and `height` are the whole picture's."""
    return _heic_thumbnail(data) if _decoders_for(data)[-1] == "HEIF" else None


@isolated
def _heic_thumbnail(data: bytes) -> Picture | None:
    with closing(open_image(data)) as image, _naming_damage():
        width, height = image.size
        if image.format != "HEIF" or width * height < _CAMERA_PIXELS:
            return None
        if not image.draft(None, _reduced_size(width, height, _LEAST_THUMBNAIL)) or image.width > width / 4:
            return None
        return Picture(np.array(_as_rgb(image)), width, height, _MEDIA_TYPES["HEIF"])


def _resized(
    image: Image.Image, size: tuple[int, int], box: tuple[float, float, float, float] | None, hasty: bool
) -> Image.Image:
    if hasty and image.mode == "RGB" and image.width < 1.5 * size[0]:  # too close for linear weights to alias
        import cv2  # five times as fast here, but slow to load

        return Image.fromarray(cv2.resize(np.asarray(image), size, interpolation=cv2.INTER_LINEAR))
    return image.resize(size, Image.Resampling.BICUBIC, box=box, reducing_gap=2.0)


def _reduced_heic(data: bytes, size: tuple[int, int], hasty: bool) -> NDArray[np.uint8]:
    """Straight from the decoder's buffer. Pillow's copy of it would double the memory."""
    import cv2

    heic = pillow_heif.open_heif(io.BytesIO(data))
    factor = min(heic.size[0] // size[0], heic.size[1] // size[1])
    small = cv2.resize(np.asarray(heic), None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    return np.array(_as_rgb(_resized(Image.fromarray(small), size, None, hasty)))


def _decoders_for(data: bytes) -> list[str]:
    """The allowed decoders whose signature the file has. With one, a later failure means damage."""
    if not data:
        raise UnreadablePicture("the file is empty")
    Image.init()
    decoders = [name for name in _MEDIA_TYPES if (accept := Image.OPEN[name][1]) and accept(data[:16])]
    if not decoders:
        raise UnreadablePicture(f"the file is not a picture in a supported format ({FORMAT_NAMES})")
    return decoders


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except MemoryError:
        raise
    except Exception as error:  # each decoder has its own: OSError, SyntaxError, EOFError, RuntimeError, struct.error
        raise UnreadablePicture("the picture is truncated or damaged") from error


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"the picture is larger than the limit of {limits.PIXELS / 1e6:g} megapixels")


def _reduced_size(width: int, height: int, area: int) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(area / (width * height)))
    # A strip whose short side stops at one pixel must still fit the area.
    return max(1, min(area, round(width * scale))), max(1, min(area, round(height * scale)))


def _resizable(image: Image.Image) -> Image.Image:
    """Convert at full size only the modes whose values cannot be averaged as they stand."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit_grey(image)
    if image.has_transparency_data:
        return image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    if image.mode == "1":
        return image.convert("L")
    return image.convert("RGB") if image.mode in ("P", "LAB") else image


def _eight_bit_grey(image: Image.Image) -> Image.Image:
    """Scale deep grey, which Pillow's `convert` would clip to white."""
    values = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
    # 32-bit files do not say what white is, so they are stretched over the values that they use.
    black, white = (0.0, 65535.0) if image.mode.startswith("I;16") else (float(values.min()), float(values.max()))
    values -= black
    values *= 255 / (white - black or 1)
    return Image.fromarray(values.round(out=values).astype(np.uint8))


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode not in ("RGBA", "LA"):
        return image if image.mode == "RGB" else image.convert("RGB")
    white = Image.new("RGB", image.size, "white")
    white.paste(image, mask=image.getchannel("A"))
    return white


def _orientation(image: Image.Image) -> int | None:
    """The EXIF orientation that remains to be applied. HEIC's decoder applies its own, and resets the tag."""
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
        return orientation if orientation in _TURNS else None
    except Exception:  # damaged EXIF must not cost a sound picture
        return None
