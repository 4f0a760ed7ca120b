"""What the API says of a page or a file, in our terms. Any part of it may be absent."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from iconoid import limits
from iconoid.errors import InvalidInput
from iconoid.geo import Position, position_from
from iconoid.naming.vocabulary import is_maintenance
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.markup import plain_text
from iconoid.sources.metadata import DESCRIPTION_LENGTH, Credit, Metadata, usable_tags
from iconoid.sources.text import clean_text
from iconoid.sources.wikimedia.client import Client, Page

BATCH = 50  # pages that one request may name
TITLES = 10  # or so many by title: one takes up to 735 bytes of a URL, and Wikimedia's servers take about 8,000
WIDTH = 1280  # one of the few that Wikimedia serves
SMALLEST_PICTURE = 300  # pixels on the shorter side
COORDINATES = {"prop": "coordinates", "coprimary": "all", "colimit": "max"}

_PHOTOS = ("image/jpeg", "image/tiff", "image/webp")  # the rest are mostly maps, drawings, sounds and books
_IN_FULL = {
    **COORDINATES,
    "prop": "imageinfo|coordinates|categories",
    "iiprop": "url|size|mime|user|extmetadata",
    "iiurlwidth": str(WIDTH),
    "iiextmetadatafilter": "Artist|Attribution|ImageDescription|LicenseShortName|LicenseUrl|UsageTerms",
    "clshow": "!hidden",
    "cllimit": "max",
}
_STATED = frozenset({"title", "description", "tags", "owner", "position", "credit"})


def photo_id(page: int) -> str:
    """A page keeps its id when its file is renamed."""
    return f"commons-{page}"


def describe_files(client: Client, site: str, by: str, names: Sequence[int | str]) -> list[Page]:
    """`by` is pageids or titles, of which there are BATCH or TITLES at most."""
    return client.batch(site, {**_IN_FULL, by: "|".join(map(str, names))}).pages if names else []


def entry_of(client: Client, page: Page) -> Entry | Refusal:
    info, origin = file_info(page), photo_id(page.get("pageid", 0))
    # The original may be far larger than a photo needs to be, and Wikimedia asks for thumbnails to be used.
    url = info.get("thumburl") or (info.get("url") if info.get("width", 0) <= WIDTH else None)
    if not url or "pageid" not in page:
        return Refusal(origin, "Commons could not scale it" if info else "it is no longer on Commons")
    categories = (bare_title(category["title"]) for category in page.get("categories", ()))
    metadata = Metadata(
        title=clean_text(bare_title(page["title"]).rpartition(".")[0]) or None,
        description=_text(info, "ImageDescription", limit=DESCRIPTION_LENGTH),
        tags=usable_tags(category for category in categories if not is_maintenance(category)),
        owner=clean_text(info.get("user", "")) or None,
        position=position_of(page),
        credit=Credit(
            licence=_text(info, "LicenseShortName", "UsageTerms"),
            licence_url=_link(_text(info, "LicenseUrl")),
            author=_text(info, "Attribution", "Artist") or clean_text(info.get("user", "")) or None,
            link=_link(info.get("descriptionurl")),
        ),
    )
    return Entry(origin, origin, metadata, partial(client.download, url), _STATED)


def file_info(page: Page) -> dict[str, Any]:
    """Of its latest version."""
    return next(iter(page.get("imageinfo", ())), {})


def is_photo(page: Page) -> bool:
    info = file_info(page)
    return info.get("mime") in _PHOTOS and min(info.get("width", 0), info.get("height", 0)) >= SMALLEST_PICTURE


def position_of(page: Page) -> Position | None:
    """The primary one, which for a file is the camera's; else any other."""
    for point in sorted(page.get("coordinates", ()), key=lambda point: not point.get("primary")):
        with suppress(InvalidInput):
            if point.get("globe", "earth") == "earth":
                return position_from(point.get("lat"), point.get("lon"))
    return None


def bare_title(title: str) -> str:
    """Without its namespace, which each wiki writes in its own language."""
    return title.partition(":")[2].replace("_", " ")


def _text(info: dict[str, Any], *names: str, limit: int = limits.TEXT_LENGTH) -> str | None:
    fields = info.get("extmetadata") or {}  # an empty one comes as a list
    texts = (plain_text(str(fields[name].get("value", ""))) for name in names if name in fields)
    return next(filter(None, texts), "")[:limit] or None


def _link(url: str | None) -> str | None:
    """Anyone can edit these, and pages make links of them."""
    url = f"https:{url}" if url and url.startswith("//") else url
    return url if url and url.startswith(("http://", "https://")) else None
