"""What queries are compared with: the landmarks' photos, and where in each the landmark is."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.shortlist import Shortlist

# A photo that shows two landmarks is two references. `view` is the caller's number for its features.
REFERENCE = np.dtype([("view", "<i8"), ("landmark", "<i4"), ("region", "<f4", 4)])


@dataclass(frozen=True)
class Index:
    references: NDArray[Any]
    shortlist: Shortlist  # one row a reference

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, references=self.references, shortlist=self.shortlist.to_array())
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Index":
        with np.load(io.BytesIO(data)) as arrays:
            return cls(arrays["references"], Shortlist.from_array(arrays["shortlist"]))
