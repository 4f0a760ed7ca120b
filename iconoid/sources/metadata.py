"""What is known about a photo besides its pixels, and how users' fields become that."""

import ast
import json
import re
import reprlib
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from iconoid import limits
from iconoid.errors import InvalidInput
from iconoid.geo import Position, position_from
from iconoid.sources.degrees import parse_degrees
from iconoid.sources.text import UNSTORABLE, clean_text

# What databases, spreadsheets and data frames write in an empty cell. Case matters: Nan is a town.
_BLANKS = {"", "-", "NULL", "null", "None", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", r"\N"}
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "on", "x", "private"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "off", "public"), False),
    # Spreadsheets save TRUE and FALSE in their own language.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "sant", "prawda", "истина"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar", "falskt", "fałsz", "ложь"), False),
}
_TAG_SEPARATORS = ";|\n,"  # the first that occurs is the one, so that "Paris, Texas;night" is two tags

DESCRIPTION_LENGTH = 20_000


class Credit(NamedTuple):
    """To be shown with a photo from a public source."""

    licence: str | None = None
    licence_url: str | None = None
    author: str | None = None
    link: str | None = None  # to the photo's page


CREDIT_FIELDS = tuple(f"credit_{name}" for name in Credit._fields)
_ATTRIBUTES = dict.fromkeys(Position._fields, "position") | dict.fromkeys(CREDIT_FIELDS, "credit")  # by field
_ATTRIBUTES["public"] = "private"


@dataclass(frozen=True)
class Metadata:
    title: str | None = None
    tags: tuple[str, ...] = ()
    owner: str | None = None
    position: Position | None = None
    private: bool | None = None
    description: str | None = None
    landmark: str | None = None  # declared by an admin
    credit: Credit | None = None

    def over(self, other: "Metadata") -> "Metadata":
        """These values where they are set, else the other's; the tags of both; private if either says so."""
        return Metadata(
            title=self.title or other.title,
            tags=usable_tags(self.tags + other.tags),
            owner=self.owner or other.owner,
            position=self.position or other.position,
            private=other.private if self.private is None else self.private or bool(other.private),
            description=self.description or other.description,
            landmark=self.landmark or other.landmark,
            credit=self.credit or other.credit,
        )


def usable_tags(texts: Iterable[str]) -> tuple[str, ...]:
    """Clean, distinct tags, cut to the limits: for those that the user did not type, and so cannot correct."""
    return tuple(tag for tag in _distinct(texts) if len(tag) <= limits.TEXT_LENGTH and not is_blank(tag))[: limits.TAGS]


def parse_fields(fields: Mapping[str, object]) -> tuple[str | None, Metadata]:
    """The user's id and the metadata in a manifest's row or an upload's form. Values are strings or JSON."""
    return _id(fields.get("id")), Metadata(
        title=_text("title", fields.get("title")),
        tags=_tags(fields.get("tags")),
        owner=_text("owner", fields.get("owner")),
        position=position_from(
            _degrees("latitude", fields.get("latitude"), "NS"), _degrees("longitude", fields.get("longitude"), "EW")
        ),
        private=_private(fields),
        description=_text("description", fields.get("description"), DESCRIPTION_LENGTH),
        landmark=_text("landmark", fields.get("landmark"), limits.ID_LENGTH),
        credit=_credit(fields),
    )


def stated_fields(fields: Mapping[str, object]) -> frozenset[str]:
    """The attributes of Metadata that these fields speak of. One that is there but empty clears an earlier value."""
    return frozenset(
        {_ATTRIBUTES.get(name, name) for name in fields if name != "credit"} & Metadata.__annotations__.keys()
    )


def as_fields(metadata: Metadata, stated: Container[str] = ()) -> dict[str, str]:
    """For an upload's form, from which `parse_fields` gives this metadata. Only `stated` attributes are sent empty."""
    values = vars(metadata) | {"tags": json.dumps(metadata.tags) if metadata.tags else None}
    values |= dict(zip(Position._fields, metadata.position or (None, None), strict=True))
    values |= dict(zip(CREDIT_FIELDS, metadata.credit or Credit(), strict=True))
    del values["position"], values["credit"]
    return {
        name: "" if value is None else str(value)
        for name, value in values.items()
        if value is not None or _ATTRIBUTES.get(name, name) in stated
    }


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str | float) and str(value).strip() in _BLANKS)


def invalid_field(field: str, value: object, problem: str) -> InvalidInput:
    return InvalidInput(f"{field} {reprlib.repr(value)} {problem}")


def _id(value: object) -> str | None:
    if value is None or not str(value).strip():
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise invalid_field("id", value, "is neither text nor a whole number")
    text = str(value)
    if len(text) > limits.ID_LENGTH:
        raise invalid_field("id", value, f"is longer than {limits.ID_LENGTH} characters")
    if UNSTORABLE.search(text):  # cleaned, it would no longer be the user's id
        raise invalid_field("id", value, "holds a control character or invalid Unicode")
    if text in (".", ".."):
        raise invalid_field("id", value, "cannot be part of a URL")
    return text


def _text(field: str, value: object, limit: int = limits.TEXT_LENGTH) -> str | None:
    if is_blank(value):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise invalid_field(field, value, "is not text")
    text = clean_text(str(value))
    if len(text) > limit:
        raise invalid_field(field, value, f"is longer than {limit} characters")
    return text or None


def _credit(fields: Mapping[str, object]) -> Credit | None:
    credit = Credit(*(_text(field, fields.get(field)) for field in CREDIT_FIELDS))
    for field, url in (("credit_licence_url", credit.licence_url), ("credit_link", credit.link)):
        if url and not url.lower().startswith(("http://", "https://")):  # pages make links of these
            raise invalid_field(field, url, "does not start with http:// or https://")
    return credit if any(credit) else None


def _tags(value: object) -> tuple[str, ...]:
    items = _split_tags(value.strip()) if isinstance(value, str) and not is_blank(value) else value
    tags = _distinct(_text("tags", item) or "" for item in (items if isinstance(items, list | tuple) else [items]))
    if len(tags) > limits.TAGS:
        raise invalid_field("tags", value, f"has {len(tags)} tags, and the limit is {limits.TAGS}")
    return tuple(tags)


def _split_tags(text: str) -> object:
    if re.fullmatch(r"""\[\s*(["'].*)?\]""", text, re.DOTALL):
        for parse in (json.loads, ast.literal_eval):  # pandas writes a list in a cell as Python does
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return json.loads(json.dumps(parse(text)))  # which refuses bytes, sets and endless numbers
        raise invalid_field("tags", text, "starts like a JSON list but is not one")
    return text.split(next((separator for separator in _TAG_SEPARATORS if separator in text), ";"))


def _distinct(texts: Iterable[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for tag in filter(None, map(clean_text, texts)):
        first_spellings.setdefault(tag.casefold(), tag)
    return list(first_spellings.values())


def _degrees(field: str, value: object, hemispheres: str) -> float | None:
    if is_blank(value):
        return None
    try:
        return parse_degrees(clean_text(str(value)), hemispheres)
    except ValueError:
        raise invalid_field(field, value, "is not a number of degrees, such as -1.254") from None


def _private(fields: Mapping[str, object]) -> bool | None:
    """Where there is a field `public`, a photo that it does not call public is private."""
    private = parse_truth("private", fields.get("private"))
    if "public" not in fields:
        return private
    word = str(fields["public"]).strip().lower()
    return private or word == "private" or not (word == "public" or parse_truth("public", fields["public"]))


def parse_truth(field: str, value: object) -> bool | None:
    if is_blank(value):
        return None
    try:
        return _TRUTHS[str(value).strip().lower()]
    except KeyError:
        raise invalid_field(field, value, "is neither true nor false") from None
