"""Writes the gallery: an index of every photo, in a landmark or not, for finding similar ones."""

from contextlib import suppress

import numpy as np
from sqlalchemy import exists, select

from iconoid.catalog.database import Record
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos
from iconoid.recognition.index import ORIGIN, REFERENCE, Index
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.state import load_embeddings, load_nodes, save
from iconoid.services.engines import engine_in
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment, Result
from iconoid.storage import layout

GALLERY = "gallery.npz"


def index_all_photos(assignment: Assignment) -> Result:
    """A node is one reference, and its origins are all the photos that it stands for, near-copies too."""
    nodes = load_nodes(assignment)
    references, origins = np.zeros(len(nodes.views), REFERENCE), np.empty(len(nodes.photos), ORIGIN)
    references["view"] = nodes.views
    order = np.argsort(nodes.photos["node"], kind="stable")
    origins["row"], origins["photo"] = nodes.photos["node"][order], nodes.photos["photo"][order]
    save(assignment, GALLERY, Index(references, Shortlist.for_queries(load_embeddings(assignment)), origins).to_bytes())
    return Result()


def scrub_gallery(installation: Installation, build: Record) -> None:
    """Erases the references whose picture no photo has any longer."""
    key = layout.build_file(build.collection, build.id, GALLERY)
    try:
        index = Index.from_bytes(installation.mapped(key))
    except FileNotFoundError:  # the build failed before it had one, or a user has deleted this cache
        return
    held = exists().where(photos.c.collection == views.c.collection, photos.c.picture == views.c.picture)
    query = select(views.c.number).filter_by(collection=build.collection, fingerprint=build.fingerprint).where(held)
    with installation.database.read() as connection:
        left = np.fromiter(connection.scalars(query), np.int64)
    if not (kept := np.isin(index.references["view"][index.origins["row"]], left)).all():
        with suppress(FileNotFoundError):  # first, so that an interruption leaves a reason to come back
            engine_in(build.options).scrub_files(installation, build.collection, build.id, left)
        installation.storage.put(key, index.only(kept).to_bytes())
