"""iconoid similar"""

from argparse import Namespace

from iconoid.api.schemas.similar import similar_photos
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
    installation, collection = Installation.open(settings), arguments.collection
    if arguments.file:
        try:
            data = read_file(arguments.file)
        except NotFound as error:
            raise NotFound(f"{printable(str(arguments.file))}: {error}; a photo's id goes after --id") from None
        found = similar_photos(similar_to_picture(installation, collection, data, arguments.limit))
    else:
        found = similar_photos(similar_to_photo(installation, collection, printable(arguments.id), arguments.limit))
    if arguments.json:
        print(found.model_dump_json())
    else:
        rows = ((each.id, each.evidence, each.inliers, each.title, "; ".join(each.tags)) for each in found.items)
        print_table(("id", "match", "inliers", "title", "tags"), rows)
