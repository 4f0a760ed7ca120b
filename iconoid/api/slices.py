"""Pages of a list that is held in memory. The cursor is a place in it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from iconoid.api.parameters import Paging
from iconoid.api.schemas.base import CountedListing, Item

T = TypeVar("T")


def slice_of(whole: Sequence[T], paging: Paging, show: Callable[[Sequence[T]], list[Item]]) -> CountedListing[Item]:
    start = paging.after or 0
    end = start + paging.limit
    return CountedListing(items=show(whole[start:end]), next=str(end) if end < len(whole) else None, total=len(whole))
