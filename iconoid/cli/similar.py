"""iconoid similar"""

from argparse import Namespace
from pathlib import Path
from urllib.parse import quote

from iconoid.api.schemas.base import Listing
from iconoid.api.schemas.similar import SimilarPhoto, similar_photos
from iconoid.cli.remote import Server
from iconoid.cli.terminal import print_table
from iconoid.errors import InvalidInput, NotFound
from iconoid.services.installation import Installation
from iconoid.services.similar import MOST, similar_to_photo, similar_to_picture
from iconoid.settings import Settings
from iconoid.sources.disk import read_file
from iconoid.sources.text import printable


def similar(settings: Settings, arguments: Namespace) -> None:
    if not 1 <= arguments.limit <= MOST:
        raise InvalidInput(f"--limit is from 1 to {MOST}")
    wanted = _read(arguments.file) if arguments.file else printable(arguments.id)
    if arguments.url:
        found = _on_the_server(Server(settings, arguments.url, arguments.collection), wanted, arguments.limit)
    else:
        found = _on_local_data(Installation.open(settings), arguments.collection, wanted, arguments.limit)
    if arguments.json:
        print(found.model_dump_json())
    else:
        rows = ((each.id, each.evidence, each.inliers, each.title, "; ".join(each.tags)) for each in found.items)
        print_table(("id", "match", "inliers", "title", "tags"), rows)


def _read(path: Path) -> bytes:
    try:
        return read_file(path)
    except NotFound as error:
        raise NotFound(f"{printable(str(path))}: {error}; a photo's id goes after --id") from None


def _on_local_data(site: Installation, collection: str, wanted: bytes | str, limit: int) -> Listing[SimilarPhoto]:
    """`wanted` is a picture, or a photo's id."""
    if isinstance(wanted, bytes):
        return similar_photos(similar_to_picture(site, collection, wanted, limit))
    return similar_photos(similar_to_photo(site, collection, wanted, limit))


def _on_the_server(server: Server, wanted: bytes | str, limit: int) -> Listing[SimilarPhoto]:
    if isinstance(wanted, bytes):
        reply = server.ask("POST", "/v1/photos/similar", content=wanted, params={"limit": limit})
    else:
        reply = server.ask("GET", f"/v1/photos/{quote(wanted, safe='')}/similar", params={"limit": limit})
    return Listing[SimilarPhoto].model_validate(reply)
