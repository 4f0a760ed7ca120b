"""Makes the features of pictures that have none."""

import hashlib
import logging

from iconoid.catalog.database import batches, insert_new
from iconoid.catalog.features import forget_shards, stored_views
from iconoid.catalog.jobs import Work
from iconoid.catalog.photos import public_photos
from iconoid.catalog.tables import features as tables
from iconoid.errors import InvalidInput
from iconoid.services.engines import engine_of
from iconoid.services.engines.engine import Engine
from iconoid.services.stages import Assignment, Result
from iconoid.storage import layout
from iconoid.storage.blobs import missing
from iconoid.vision.packing import pack
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA, tiles_in

PICTURES_A_TASK = 16  # about two seconds, which is all that a killed worker loses

log = logging.getLogger(__name__)


def plan_features(assignment: Assignment) -> Result:
    installation, collection = assignment.installation, assignment.collection
    fingerprint = engine_of(assignment).fingerprint()
    with installation.database.read() as connection:
        views = stored_views(connection, collection, fingerprint)
        files = {photo.picture: photo.sha256 for photo in public_photos(connection, collection)}
    lost = missing(installation.storage, {view.shard for view in views})
    made = {view.picture for view in views if view.shard not in lost}
    wanted = [(picture, sha256) for picture, sha256 in files.items() if picture not in made]
    return Result(
        [Work(batch, len(batch)) for batch in batches(wanted, PICTURES_A_TASK)],
        lambda connection: forget_shards(connection, collection, sorted(lost)),
    )


def make_features(assignment: Assignment) -> Result:
    return make_features_with(engine_of(assignment), assignment)


def make_features_with(engine: Engine, assignment: Assignment) -> Result:
    installation, collection, fingerprint = assignment.installation, assignment.collection, engine.fingerprint()
    shard, rows = bytearray(), []
    for digest, sha256 in assignment.work:
        try:
            picture = decode(installation.storage.get(layout.original(collection, sha256)), WORKING_AREA)
        except (FileNotFoundError, InvalidInput) as error:  # one bad file never stops a build; the summary counts it
            log.warning("Left out the stored file %s: %s", sha256, error)
            continue
        for number, tile in enumerate(tiles_in(picture.pixels)):
            packed = pack(engine.view(installation, tile.cut(picture.pixels)))
            rows.append(
                {"picture": digest, "tile": number, "box": tile.box, "offset": len(shard), "length": len(packed)}
            )
            shard += packed
    key = layout.shard(collection, fingerprint, hashlib.sha256(shard).hexdigest()[:32])
    installation.storage.put(key, bytes(shard))
    common = {"collection": collection, "fingerprint": fingerprint, "shard": key}
    return Result(record=lambda connection: insert_new(connection, tables.views, [row | common for row in rows]))
