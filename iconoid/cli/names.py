"""Commands take a landmark or a detail by its id or by its name."""

from collections.abc import Collection
from typing import Protocol

from iconoid.errors import InvalidInput
from iconoid.sources.text import clean_text


class _Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str | None: ...


def id_of(text: str, among: Collection[_Named]) -> str:
    """Of the one with this name, in any letter case. Other text is taken for an id, and no name outranks one."""
    wanted = clean_text(text).casefold()
    named = [each.id for each in among if each.name and each.name.casefold() == wanted]
    if not named or any(each.id == text for each in among):
        return text
    if len(named) > 1:
        raise InvalidInput(f"{len(named)} are named {text!r}; give an id: {', '.join(named[:10])}")
    return named[0]
