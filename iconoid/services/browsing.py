"""Searches, filters and sorts a catalog's landmarks and edits."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field

from iconoid import limits
from iconoid.catalog.edits import Edit
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.naming.vocabulary import spelling_key

_FLAGS: dict[str, Callable[[Landmark], bool]] = {
    "unnamed": lambda each: each.name is None,
    "doubtful": lambda each: each.doubtful,
    "held": lambda each: each.held,
    "hidden": lambda each: each.hidden,
    "declared": lambda each: each.declared,
    "review": lambda each: not each.hidden and (each.name is None or each.doubtful or each.held),
}
_ORDERS: dict[str, Callable[[Landmark], Any]] = {
    "popularity": lambda _: 0,  # the catalog's own
    "photos": lambda each: -each.photos,
    "name": lambda each: (each.name is None, each.spelling),
}


class Selection(BaseModel):
    """A filter that is left out lets all through; false keeps those that it does not describe."""

    q: str = Field(default="", max_length=limits.TEXT_LENGTH)
    sort: Literal["popularity", "photos", "name"] = "popularity"
    external_id: str | None = None
    unnamed: bool | None = None
    doubtful: bool | None = None
    held: bool | None = None
    hidden: bool | None = None
    declared: bool | None = None
    review: bool | None = None


def select_landmarks(catalog: Catalog, selection: Selection) -> list[Landmark]:
    chosen = catalog.landmarks
    for flag, has in _FLAGS.items():
        if (wanted := getattr(selection, flag)) is not None:
            chosen = [each for each in chosen if has(each) == wanted]
    if selection.external_id is not None:
        chosen = [each for each in chosen if each.external_id == selection.external_id]
    if (landmark := selection.q.strip()) in catalog.places:
        chosen = [each for each in chosen if each is catalog.landmark(landmark)]
    else:
        for word in set(map(spelling_key, selection.q.split())):
            chosen = [each for each in chosen if word in each.letters]
    return sorted(chosen, key=_ORDERS[selection.sort])


def select_edits(catalog: Catalog, landmark: str | None = None) -> list[Edit]:
    """Newest first. An undo touches what its edit did, and a landmark's history includes those merged into it."""
    if landmark is None:
        return catalog.log[::-1]
    ids = {landmark, *([(found := catalog.landmark(landmark)).id, *found.merged] if landmark in catalog.places else [])}
    chosen: dict[str | None, Edit] = {}
    for edit in catalog.log:
        if edit.undoes in chosen or any(ids & {change.landmark, change.other} for change in edit.changes):
            chosen[edit.id] = edit
    return list(chosen.values())[::-1]
