"""A progressive JPEG without the scans that a small picture has no use for. They are five sixths of its cost."""

import re

_TABLES, _SCAN, _END = b"\xff\xdb", b"\xff\xda", b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # within a scan, 0xff is followed by 0 or a restart's number
_LAST_NEEDED = 4  # in zigzag order, of the coefficients that make up 2 × 2 pixels of a block
_LAST_SMOOTHED = 9


def coarse_scans(data: bytes) -> bytes:
    """For decoding at a quarter of the size or less. What does not parse (ITU T.81, annex B) comes back whole."""
    kept, start = [data[:2]], 2
    while (marker := data[start : start + 2]) != _END:
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        header = data[start:end]
        if not _MARKER.match(marker) or not (following := _MARKER.search(data, end)):
            return data
        if marker == _TABLES and len(header) > 64 and header[4] < 16:  # the first has 8-bit entries
            # With a 0 here, libjpeg does not estimate the missing coefficients, which would double the time.
            kept.append(header[: 5 + _LAST_SMOOTHED] + b"\0" + header[6 + _LAST_SMOOTHED :])
        elif marker != _SCAN or (len(header) > 3 and header[-3] <= _LAST_NEEDED and header[-1] < 16):  # no refinement
            kept.append(data[start : following.start()])
        start = following.start()
    return b"".join([*kept, _END])
