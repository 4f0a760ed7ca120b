"""Latitudes and longitudes as cameras and people write them."""

import re
from collections.abc import Iterable

# Degrees never reach 1,000, so a comma can only be the decimal mark.
_PLAIN_MARKS = str.maketrans(",，．−–－", "...---")
_NUMBER = r"\d+(?:\.\d+)?"
_TYPED = re.compile(
    rf"([NSEW]?) ?({_NUMBER})(?: ?[°º]| DEG)?(?: ?(?<!\d)({_NUMBER})['′’](?: ?({_NUMBER})(?:[\"″”]|''))?)? ?([NSEW]?)"
)


def signed_degrees(parts: Iterable[float | str], hemisphere: str, hemispheres: str) -> float:
    """Add up degrees, minutes and seconds. `hemispheres` is "NS" or "EW"; any other letter raises ValueError."""
    sign = (1, -1)[list(hemispheres).index(hemisphere.upper())]
    return sign * sum(float(part) / divisor for part, divisor in zip(parts, (1, 60, 3600), strict=False))


def parse_degrees(text: str, hemispheres: str) -> float:
    """Read -1.254, -1,254, 1.254° W or 1°15'14.4"W, or raise ValueError."""
    text = text.upper().translate(_PLAIN_MARKS)
    if match := _TYPED.fullmatch(text):
        before, *parts, after = match.groups("0")
        return signed_degrees(parts, before + after or hemispheres[0], hemispheres)
    return float(text.rstrip("°º"))
