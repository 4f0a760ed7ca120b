"""The memory that decoding takes, known from a picture's header. It bounds what many pictures can take at once."""

import os
import tempfile
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from PIL import Image, JpegImagePlugin

from iconoid import limits
from iconoid.errors import TooLarge
from iconoid.isolation import untimed

HEAVY_BYTES = 2**27  # pictures that take more are decoded one at a time, on the whole machine

_BYTES_A_PIXEL = {"PNG": 4, "HEIF": 5, "TIFF": 8, "AVIF": 12, "WEBP": 16}  # with each decoder's own buffers
_CONVERTED = 4  # more, for each copy in another mode


def room_for(image: Image.Image) -> AbstractContextManager[object]:
    """To hold from before its pixels are loaded until they are reduced. Call `draft` first."""
    if (size := _bytes_needed(image)) > limits.DECODING_BYTES:
        raise TooLarge(
            f"the picture takes {size / 2**30:.1f} GiB of memory to decode, and the limit is "
            f"{limits.DECODING_BYTES / 2**30:g} GiB: make it smaller, or save it as a JPEG that is not progressive"
        )
    if size <= HEAVY_BYTES:
        return nullcontext()
    from filelock import FileLock  # slow to load

    with untimed():
        return FileLock(Path(tempfile.gettempdir(), f"iconoid-{os.getuid()}-decoding.lock")).acquire()


def _bytes_needed(image: Image.Image) -> float:
    pixels = image.width * image.height
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return 4 * pixels + (_coefficient_bytes(image) if image.info.get("progressive") else 0)
    copies = image.has_transparency_data + (image.mode in ("P", "LAB")) + 2 * image.mode.startswith(("I", "F"))
    return pixels * (_BYTES_A_PIXEL[str(image.format)] + _CONVERTED * copies)


def _coefficient_bytes(image: JpegImagePlugin.JpegImageFile) -> float:
    """libjpeg holds all of a progressive file's, whatever the size that it is asked for."""
    scale = image.decoderconfig[0] if image.decoderconfig else 1
    samples = [across * down for _, across, down, _ in image.layer]
    return float(2 * image.width * image.height * scale**2 * sum(samples) / max(samples))
