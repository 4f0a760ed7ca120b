"""Labels in XMP. Properties are matched by namespace, since prefixes differ between programs."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring
from PIL import Image

from iconoid import limits
from iconoid.errors import InvalidInput, TooLarge
from iconoid.geo import Position, position_from
from iconoid.naming.vocabulary import is_withheld_root
from iconoid.sources.degrees import signed_degrees
from iconoid.sources.labels import Labels
from iconoid.sources.suggested import is_suggested, suggested_keywords

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
DC = "{http://purl.org/dc/elements/1.1/}"
EXIF = "{http://ns.adobe.com/exif/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC_CORE = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXTENSION = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_REGIONS = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_WINDOWS_REGION = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
KEYWORD_TREES = {  # property: what separates the levels of "Places/Rome/Gate"
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}


def read_xmp(image: Image.Image) -> Labels:
    return parse_xmp(packet) if (packet := image.info.get("xmp")) else Labels()


def parse_xmp(packet: bytes | str) -> Labels:
    """Without the tags and the position that `iconoid annotate` wrote. Raises whatever the XML parser does."""
    if (packet.count(b"<") if isinstance(packet, bytes) else packet.count("<")) > limits.XML_TAGS:
        raise TooLarge(f"the XMP has more than the limit of {limits.XML_TAGS:,} tags")
    root = fromstring(packet.strip(b"\0 \t\r\n") if isinstance(packet, bytes) else packet)
    # Deeper descriptions are about other things, such as the pictures that this one was made from.
    photo = list(next(root.iter(f"{RDF}RDF"), ()))
    shown = [
        part for node in photo for places in node.findall(f"{_IPTC_EXTENSION}LocationShown") for part in places.iter()
    ]
    paths = [path.split(mark) for name, mark in KEYWORD_TREES.items() for path in values_of(photo, name)]
    position = position_of(photo)
    if position and is_suggested(position, values_of(photo, f"{EXIF}GPSProcessingMethod")):
        position = None
    return Labels(
        titles=values_of(photo, f"{DC}title"),
        captions=values_of(photo, f"{_PHOTOSHOP}Headline") + values_of(photo, f"{DC}description"),
        keywords=[*values_of(photo, f"{DC}subject"), *(path[-1] for path in paths)],
        paths=paths,
        places=[
            *values_of(photo, f"{_IPTC_CORE}Location"),
            *values_of(shown, f"{_IPTC_EXTENSION}LocationName"),
            *values_of(shown, f"{_IPTC_EXTENSION}Sublocation"),
        ],
        withheld=[
            *_people(photo),
            *(level for path in paths if is_withheld_root(path[0]) for level in path),
            *suggested_keywords(paths),
        ],
        authors=values_of(photo, f"{DC}creator"),
        position=position or position_of(shown),
    )


def values_of(nodes: Sequence[Element], name: str) -> list[str]:
    """A property as an attribute, an element or a list of any kind, with the default language first."""
    values = [node.attrib[name] for node in nodes if name in node.attrib]
    for element in (element for node in nodes for element in node.findall(name)):
        items = element.findall(f"*/{RDF}li") or [element]
        values += [item.text or "" for item in sorted(items, key=lambda item: item.get(_LANGUAGE) != "x-default")]
    return values


def _people(photo: Sequence[Element]) -> list[str]:
    """The names on faces. A region of another type, such as a point of focus, may well be named after a landmark."""
    parts = [part for node in photo for part in node.iter()]
    faces = [part for part in parts if values_of([part], f"{_REGIONS}Type") in ([], ["Face"], ["Pet"])]
    return [
        *values_of(faces, f"{_REGIONS}Name"),
        *values_of(parts, f"{_WINDOWS_REGION}PersonDisplayName"),
        *values_of(photo, f"{_IPTC_EXTENSION}PersonInImage"),
    ]


def position_of(nodes: Sequence[Element]) -> Position | None:
    try:
        latitude, longitude = (values_of(nodes, EXIF + name)[0].strip() for name in ("GPSLatitude", "GPSLongitude"))
        return position_from(_degrees(latitude, "NS"), _degrees(longitude, "EW"))
    except (IndexError, ValueError, InvalidInput):
        return None


def _degrees(text: str, hemispheres: str) -> float:
    """The standard's "50,6.5N" and "50,6,30N", or the plain number that some programs write."""
    return signed_degrees(text[:-1].split(","), text[-1], hemispheres) if text[-1].isalpha() else float(text)
