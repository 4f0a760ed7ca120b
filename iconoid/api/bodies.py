"""JSON bodies that a route reads by itself, since they may be large."""

from typing import Any

from pydantic_core import from_json

from iconoid.errors import InvalidInput, TooLarge


def json_object(body: bytes, values: int) -> dict[str, Any]:
    """A size in bytes is no limit on memory: as tiny values, each byte takes twenty. So they are counted first."""
    if sum(map(body.count, (b",", b"[", b"{"))) > values:
        raise TooLarge(f"the JSON is past the limit of {values:,} values")
    try:
        found = from_json(body)
    except ValueError as error:
        raise InvalidInput(f"the body is not a JSON object: {error}") from None
    if not isinstance(found, dict):
        raise InvalidInput("the body is not a JSON object")
    return found
