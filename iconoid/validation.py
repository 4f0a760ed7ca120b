"""Options and settings as users give them."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from iconoid.errors import InvalidInput

Model = TypeVar("Model", bound=BaseModel)


def assignments(texts: Iterable[str], noun: str) -> dict[str, str | None]:
    """From NAME=VALUE on the command line. An empty value is None."""
    values: dict[str, str | None] = {}
    for name, sign, value in (text.partition("=") for text in texts):
        if not sign:
            raise InvalidInput(f"{name!r} is not of the form {noun.upper()}=VALUE")
        values[name] = value or None
    return values


def validated(model: type[Model], values: Mapping[str, object], noun: str) -> Model:
    """`noun` is what a message calls one of the values, such as "option"."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        known = f"there is no such {noun}; there are {', '.join(model.model_fields)}"
        cause = known if problem["type"] == "extra_forbidden" else problem["msg"]
        raise InvalidInput(f"{noun} {problem['loc'][0]!r}: {cause}" if problem["loc"] else cause) from None
