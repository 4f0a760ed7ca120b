"""What queries are compared with: the landmarks' photos, and where in each the landmark is."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.arrays import arrays_in, npz_of
from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import Floats

# A photo that shows two landmarks is two references. `view` is the caller's number for its features.
REFERENCE = np.dtype([("view", "<i8"), ("landmark", "<i4"), ("region", "<f4", 4)])
ORIGIN = np.dtype([("row", "<i8"), ("photo", "<i8")])  # a reference, and a photo that has its very pixels
MOVE = np.dtype([("photo", "<i8"), ("old", "<i4"), ("new", "<i4")])  # from one landmark number to another
SPARE = np.dtype([("row", "<i8"), ("stand_in", "<i8")])  # a reference that compaction left out, and one that it kept


@dataclass(frozen=True)
class Index:
    references: NDArray[Any]
    shortlist: Shortlist  # one row a reference, up to the first spare
    origins: NDArray[Any] = field(default_factory=lambda: np.empty(0, ORIGIN))
    spares: NDArray[Any] = field(default_factory=lambda: np.empty(0, SPARE))  # the build's last references, in order

    @property
    def searched(self) -> int:
        """The number of references before the spares."""
        return int(self.spares["row"][0]) if len(self.spares) else len(self.references)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The number of references of each landmark."""
        _, lengths, landmarks = self._runs
        return np.bincount(landmarks, lengths).astype(np.int64)

    def of_landmarks(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which references are of the chosen landmarks."""
        _, lengths, landmarks = self._runs
        return np.repeat(chosen[landmarks], lengths)

    def present(self, allowed: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
        """Which landmarks have an allowed reference."""
        starts, _, landmarks = self._runs
        left = landmarks if allowed is None else landmarks[np.logical_or.reduceat(allowed, starts)]
        return np.bincount(left, minlength=len(self.sizes)) > 0

    @cached_property
    def _runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """Starts, lengths and landmarks. A landmark's references lie together, which spares a query a pass over all."""
        landmarks = self.references["landmark"]
        starts = np.flatnonzero(np.diff(landmarks, prepend=-1))
        return starts, np.diff(starts, append=len(landmarks)), landmarks[starts].astype(np.int64)

    def to_bytes(self) -> bytes:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        parts["shortlist"] = self.shortlist.to_array()
        return npz_of(**parts)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Index":
        """Nothing large is copied, so processes that map one file share its memory."""
        arrays: dict[str, Any] = arrays_in(data)
        return cls(shortlist=Shortlist.from_array(arrays.pop("shortlist")), **arrays)

    def renumbered(self, numbers: NDArray[np.int64], moves: NDArray[Any]) -> tuple["Index", NDArray[np.bool_]]:
        """Landmark n becomes numbers[n], but for the references that are moved. Also which moves found one.

        The shortlist is shared, so this is quick however large it is.
        """
        old = self.references["landmark"]
        references = self.references.copy()
        references["landmark"] = numbers[old]
        if not len(moves):
            return replace(self, references=references), np.empty(0, bool)
        origins = self.origins[np.isin(self.origins["photo"], moves["photo"])]
        rows = origins["row"]
        held, moved = origins["photo"] * len(numbers) + old[rows], moves["photo"] * len(numbers) + moves["old"]
        order = np.argsort(moved)
        nearest = order[np.searchsorted(moved, held, sorter=order).clip(max=len(moves) - 1)]
        met = moved[nearest] == held
        references["landmark"][rows[met]] = moves["new"][nearest[met]]
        return replace(self, references=references), np.bincount(nearest[met], minlength=len(moves)) > 0

    def lacking(self, absent: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which references have no origin but these photos."""
        lacking = np.ones(len(self.references), bool)
        lacking[self.origins["row"][np.isin(self.origins["photo"], absent, invert=True)]] = False
        return lacking

    def extended(self, references: NDArray[Any], shortlist: Shortlist) -> "Index":
        longer = replace(self, references=np.concatenate([self.references, references]))
        return longer.searching(len(self.references) + np.arange(len(references)), shortlist)

    def searching(self, rows: NDArray[np.int64], shortlist: Shortlist) -> "Index":
        """With these rows searched too. `shortlist` has one for each."""
        return replace(self, shortlist=_Joined(self.shortlist, shortlist, rows))

    def orphans(self, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The rows of the allowed spares whose stand-in is not allowed, or is now of another landmark."""
        rows, stand_ins, landmarks = self.spares["row"], self.spares["stand_in"], self.references["landmark"]
        return np.asarray(rows[allowed[rows] & ~(allowed[stand_ins] & (landmarks[rows] == landmarks[stand_ins]))])

    def only(self, origins: NDArray[np.bool_]) -> "Index":
        """With nothing left of the references that have none of these origins. Rows keep their numbers."""
        erased = np.setdiff1d(self.origins["row"], self.origins["row"][origins])
        references = self.references.copy()
        references["region"][erased] = 0
        return Index(
            references, self.shortlist.without(erased[erased < self.searched]), self.origins[origins], self.spares
        )


class _Joined(Shortlist):
    """Two shortlists, searched as one. `rows` numbers those of the second, in rising order."""

    def __init__(self, first: Shortlist, second: Shortlist, rows: NDArray[np.int64]) -> None:
        self._first, self._second, self._rows = first, second, rows

    def embeddings(self, rows: NDArray[np.int64]) -> Floats:
        places = np.minimum(self._rows.searchsorted(rows), len(self._rows) - 1)
        second = self._rows[places] == rows
        found = np.vstack([self._first.embeddings(rows[~second]), self._second.embeddings(places[second])])
        return np.asarray(found[np.argsort(np.argsort(second, kind="stable"))])

    def search(
        self, embeddings: Floats, count: int, allowed: NDArray[np.bool_] | None = None
    ) -> tuple[Floats, NDArray[np.int64]]:
        first, second = (
            self._first.search(embeddings, count, allowed),
            self._second.search(embeddings, count, None if allowed is None else allowed[self._rows]),
        )
        cosines = np.hstack([first[0], second[0]])
        rows = np.hstack([first[1], np.where(second[1] >= 0, self._rows[second[1]], -1)])
        best = np.argsort(np.where(rows >= 0, -cosines, np.inf), axis=1, kind="stable")[:, :count]
        return np.take_along_axis(cosines, best, 1), np.take_along_axis(rows, best, 1)
