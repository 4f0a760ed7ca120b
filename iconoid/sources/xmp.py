"""Labels in XMP. Properties are matched by namespace, since prefixes differ between programs."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring
from PIL import Image

from iconoid.errors import InvalidInput
from iconoid.geo import Position, position_from
from iconoid.sources.degrees import signed_degrees
from iconoid.sources.labels import Labels

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DC = "{http://purl.org/dc/elements/1.1/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC_CORE = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXTENSION = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_REGIONS = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_WINDOWS_REGION = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_KEYWORD_TREES = {  # property: what separates the levels of "Places/Rome/Gate"
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}
_WITHHELD_ROOT = re.compile(
    r"people|person(s|e|en|nes|as)?|pessoas|faces?|family|friends|who|люди|人物|darktable|_digikam_internal_tags_",
    re.IGNORECASE,
)


def read_xmp(image: Image.Image) -> Labels:
    if not (packet := image.info.get("xmp")):
        return Labels()
    root = fromstring(packet.strip(b"\0 \t\r\n") if isinstance(packet, bytes) else packet)
    # Deeper descriptions are about other things, such as the pictures that this one was made from.
    photo = [description for rdf in root.iter(f"{_RDF}RDF") for description in rdf]
    shown = [
        part for node in photo for places in node.findall(f"{_IPTC_EXTENSION}LocationShown") for part in places.iter()
    ]
    paths = [path.split(mark) for name, mark in _KEYWORD_TREES.items() for path in _values(photo, name)]
    return Labels(
        titles=_values(photo, f"{_DC}title"),
        captions=_values(photo, f"{_PHOTOSHOP}Headline") + _values(photo, f"{_DC}description"),
        keywords=[
            *_values(photo, f"{_DC}subject"),
            *(path[-1] for path in paths),
            *_values(photo, f"{_IPTC_CORE}Location"),
            *_values(shown, f"{_IPTC_EXTENSION}LocationName"),
            *_values(shown, f"{_IPTC_EXTENSION}Sublocation"),
        ],
        withheld=[*_people(photo), *(level for path in paths if _WITHHELD_ROOT.fullmatch(path[0]) for level in path)],
        authors=_values(photo, f"{_DC}creator"),
        position=_position(photo) or _position(shown),
    )


def _values(nodes: Sequence[Element], name: str) -> list[str]:
    """A property as an attribute, an element or a list of any kind, with the default language first."""
    values = [node.attrib[name] for node in nodes if name in node.attrib]
    for element in (element for node in nodes for element in node.findall(name)):
        items = element.findall(f"*/{_RDF}li") or [element]
        values += [item.text or "" for item in sorted(items, key=lambda item: item.get(_LANGUAGE) != "x-default")]
    return values


def _people(photo: Sequence[Element]) -> list[str]:
    """The names on faces. A region of another type, such as a point of focus, may well be named after a landmark."""
    parts = [part for node in photo for part in node.iter()]
    faces = [part for part in parts if _values([part], f"{_REGIONS}Type") in ([], ["Face"], ["Pet"])]
    return [
        *_values(faces, f"{_REGIONS}Name"),
        *_values(parts, f"{_WINDOWS_REGION}PersonDisplayName"),
        *_values(photo, f"{_IPTC_EXTENSION}PersonInImage"),
    ]


def _position(nodes: Sequence[Element]) -> Position | None:
    try:
        latitude, longitude = (_values(nodes, _EXIF + name)[0].strip() for name in ("GPSLatitude", "GPSLongitude"))
        return position_from(_degrees(latitude, "NS"), _degrees(longitude, "EW"))
    except (IndexError, ValueError, InvalidInput):
        return None


def _degrees(text: str, hemispheres: str) -> float:
    """The standard's "50,6.5N" and "50,6,30N", or the plain number that some programs write."""
    return signed_degrees(text[:-1].split(","), text[-1], hemispheres) if text[-1].isalpha() else float(text)
