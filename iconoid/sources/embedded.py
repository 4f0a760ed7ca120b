"""The metadata that a picture file carries in itself."""

import re
from contextlib import suppress

from iconoid.errors import InvalidInput
from iconoid.isolation import isolated
from iconoid.sources.exif import read_exif
from iconoid.sources.iptc import read_iptc
from iconoid.sources.labels import Labels, metadata_from
from iconoid.sources.metadata import Metadata
from iconoid.sources.xmp import read_xmp
from iconoid.vision.memory import room_for
from iconoid.vision.picture import open_image

_READERS = (read_xmp, read_iptc, read_exif)  # best first: editors keep XMP current, and it has no limits on text
_PNG_METADATA = re.compile(rb"eXIf|XML:com\.adobe\.xmp|Raw profile type exif")


@isolated
def read_labels(data: bytes) -> list[Labels]:
    """Read XMP, IPTC and EXIF. What is damaged is left out, and raises only if it kills the decoder."""
    found = []
    with suppress(InvalidInput), open_image(data) as image:
        # Pillow reaches the chunks that follow a PNG's pixels only by decoding those.
        if image.format == "PNG" and _PNG_METADATA.search(data, data.find(b"IDAT")):
            with suppress(Exception), room_for(image):
                image.load()
        for read in _READERS:
            with suppress(Exception):  # damage raises almost anything in these parsers; the other kinds may be sound
                found.append(read(image))
    return found


def read_embedded(data: bytes) -> Metadata:
    return metadata_from(read_labels(data))
