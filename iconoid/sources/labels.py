"""What one kind of embedded metadata holds, before it is cleaned and weighed against the other kinds."""

from collections.abc import Sequence
from dataclasses import dataclass

from iconoid.geo import Position


@dataclass(frozen=True)
class Labels:
    titles: Sequence[str] = ()
    captions: Sequence[str] = ()
    keywords: Sequence[str] = ()
    withheld: Sequence[str] = ()  # people's names and apps' own words, which programs copy into every list of keywords
    authors: Sequence[str] = ()
    position: Position | None = None
