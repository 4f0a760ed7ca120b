"""Admins' edits. Each is checked against the catalog and logged in one transaction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from iconoid.catalog.database import Record, batches, new_id
from iconoid.catalog.edits import Action, Change, log_edit, undone_in
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.languages import language_tag
from iconoid.catalog.tables.photos import photos
from iconoid.errors import Conflict, InvalidInput, NotFound
from iconoid.services.declaring import queue_features
from iconoid.services.landmark_fields import LandmarkFields, checked_text
from iconoid.services.landmarks import Catalogs, photos_of_each
from iconoid.sources.text import printable


class Edited(NamedTuple):
    edit: str
    landmark: str  # that was changed or made
    job: str | None = None  # that makes the features which its photos lack


class Drafter:
    """Turns what an admin asks for into changes, or refuses it."""

    def __init__(self, connection: Connection, catalog: Catalog) -> None:
        self.connection, self.catalog = connection, catalog

    def set(self, landmark: str, fields: LandmarkFields) -> Change:
        found, stated = self.catalog.landmark(landmark), fields.stated()
        if not stated:
            raise InvalidInput(f"nothing to change: give one of {', '.join(LandmarkFields.model_fields)}")
        numbers = self._numbers(found) if stated.get("cover") else []
        change = Change("set", found.id, fields=self._with_cover(stated, numbers))
        if "hidden" not in stated:
            return change
        return replace(change, anchors=self._numbers(found, mainly=True), newest=self._newest())

    def merge(self, landmark: str, other: str) -> Change:
        survivor, merged = self.catalog.landmark(landmark).id, self.catalog.landmark(other).id
        if survivor == merged:
            raise Conflict(f"{landmark!r} and {other!r} are the same landmark")
        return Change("merge", survivor, merged)

    def split(self, landmark: str, photo_ids: Sequence[str], fields: LandmarkFields) -> list[Change]:
        found = self.catalog.landmark(landmark)
        moved, new = self._part(found, photo_ids), new_id("lm")
        mainly, going = self._numbers(found, mainly=True), set(moved)
        anchors, kept = [each for each in mainly if each in going], [each for each in mainly if each not in going]
        split = Change("split", found.id, new, {}, moved, anchors, kept, self._newest())
        return [split, *self._first_fields(new, fields, moved)]

    def remove(self, landmark: str, photo_ids: Sequence[str]) -> Change:
        found = self.catalog.landmark(landmark)
        return Change("remove", found.id, photos=self._part(found, photo_ids))

    def add(self, landmark: str, photo_ids: Sequence[str]) -> Change:
        return Change("add", self.catalog.landmark(landmark).id, photos=self._usable(photo_ids))

    def declare(self, photo_ids: Sequence[str], fields: LandmarkFields) -> list[Change]:
        numbers, new = self._usable(photo_ids), new_id("lm")
        return [Change("declare", new, photos=numbers), *self._first_fields(new, fields, numbers)]

    def check_external_ids(self, changes: Sequence[Change]) -> None:
        """Together, so that one edit can swap two."""
        given = {each.landmark: each.fields["external_id"] for each in changes if "external_id" in each.fields}
        merged = {each.other for each in changes if each.do == "merge"}
        others = (each for each in self.catalog.landmarks if each.id not in given and each.id not in merged)
        holders = {each.external_id: each.id for each in others} if given else {}
        for landmark, external_id in given.items():
            if external_id and (holder := holders.setdefault(external_id, landmark)) != landmark:
                raise Conflict(f"the external id {external_id!r} is already that of {holder}")

    def _first_fields(self, landmark: str, fields: LandmarkFields, numbers: Sequence[int]) -> list[Change]:
        stated = self._with_cover(fields.stated(), numbers)
        return [Change("set", landmark, fields=stated)] if stated else []

    def _with_cover(self, stated: dict[str, Any], numbers: Sequence[int]) -> dict[str, Any]:
        if stated.get("cover") is None:
            return stated
        if (cover := self._photos([stated["cover"]])[0].number) not in numbers:
            raise InvalidInput(f"the cover {stated['cover']!r} is not one of the landmark's photos")
        return stated | {"cover": cover}

    def _part(self, landmark: Landmark, photo_ids: Sequence[str]) -> list[int]:
        """The numbers of these photos, which must be some of the landmark's but not all."""
        own, chosen = set(self._numbers(landmark)), self._photos(photo_ids)
        if strangers := [photo.id for photo in chosen if photo.number not in own]:
            raise NotFound(f"the photo {strangers[0]!r} is not one of the landmark's")
        if len(chosen) == len(own):
            raise InvalidInput("the landmark would be left without a photo: hide it, or merge it into another")
        return [photo.number for photo in chosen]

    def _usable(self, photo_ids: Sequence[str]) -> list[int]:
        found = self._photos(photo_ids)
        if private := [photo.id for photo in found if photo.private]:
            raise Conflict(f"the photo {private[0]!r} is private, and so adds to no landmark")
        return [photo.number for photo in found]

    def _photos(self, photo_ids: Sequence[str]) -> list[Record]:
        ids = list(dict.fromkeys(map(printable, photo_ids)))
        query = select(photos.c.number, photos.c.id, photos.c.private).filter_by(collection=self.catalog.collection)
        queries = (query.where(photos.c.id.in_(batch)) for batch in batches(ids))
        found = {row.id: row for each in queries for row in self.connection.execute(each)}
        if missing := [photo for photo in ids if photo not in found]:
            raise NotFound(f"there is no photo {missing[0]!r} in the collection {self.catalog.collection!r}")
        return [found[photo] for photo in ids]

    def _numbers(self, landmark: Landmark, mainly: bool = False) -> list[int]:
        return photos_of_each(self.connection, self.catalog, [landmark], mainly)[0]

    def _newest(self) -> int:
        query = select(func.max(photos.c.number)).where(photos.c.collection == self.catalog.collection)
        return self.connection.scalar(query) or 0


class Editor:
    """Of one collection. `key` is the id of the key that edits are logged under; None on the command line."""

    def __init__(self, catalogs: Catalogs, collection: str, key: str | None) -> None:
        self.catalogs, self.collection, self._key = catalogs, collection, key

    def set(self, landmark: str, fields: LandmarkFields) -> Edited:
        return self.edit("set", lambda drafter: [drafter.set(landmark, fields)])

    def merge(self, landmark: str, others: Sequence[str]) -> Edited:
        return self.edit("merge", lambda drafter: [drafter.merge(landmark, other) for other in others])

    def split(self, landmark: str, photo_ids: Sequence[str], fields: LandmarkFields) -> Edited:
        return self.edit("split", lambda drafter: drafter.split(landmark, photo_ids, fields))

    def remove(self, landmark: str, photo_ids: Sequence[str]) -> Edited:
        return self.edit("remove", lambda drafter: [drafter.remove(landmark, photo_ids)])

    def add(self, landmark: str, photo_ids: Sequence[str]) -> Edited:
        return self.edit("add", lambda drafter: [drafter.add(landmark, photo_ids)])

    def declare(self, photo_ids: Sequence[str], fields: LandmarkFields) -> Edited:
        return self.edit("declare", lambda drafter: drafter.declare(photo_ids, fields))

    def name_detail(self, landmark: str, detail: str, names: Mapping[str | None, str | None]) -> Edited:
        """By language, or None for the default name."""
        fields = {
            "" if language is None else language_tag(language): None if name is None else checked_text(name)
            for language, name in names.items()
        }
        return self.edit(
            "detail", lambda drafter: [Change("detail", drafter.catalog.landmark(landmark).id, detail, fields)]
        )

    def undo(self, edit: str) -> str:
        """Any edit, not just the last. The id of the undo, which can itself be undone."""
        self.catalogs.current(self.collection)
        with self.catalogs.installation.database.write() as connection:
            catalog = self.catalogs.within(connection, self.collection)
            if catalog.edit(edit).id in undone_in(catalog.log):
                raise Conflict(f"the edit {edit!r} has already been undone")
            return log_edit(connection, self.collection, "undo", [], self._key, edit)

    def edit(self, action: Action, draft: Callable[[Drafter], list[Change]]) -> Edited:
        self.catalogs.current(self.collection)  # the slow part, if any, before other writers have to wait
        with self.catalogs.installation.database.write() as connection:
            drafter = Drafter(connection, self.catalogs.within(connection, self.collection))
            drafter.check_external_ids(changes := draft(drafter))
            edit, first = log_edit(connection, self.collection, action, changes, self._key), changes[0]
            job = queue_features(connection, self.collection, first.photos) if action in ("add", "declare") else None
        return Edited(edit, (action == "split" and first.other) or first.landmark, job)
