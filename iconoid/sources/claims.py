"""What each source says about one photo. They are kept apart, so that importing one again replaces only its part."""

from dataclasses import asdict, replace
from functools import reduce
from typing import Any

from iconoid.geo import Position
from iconoid.sources.metadata import Credit, Metadata

Claims = dict[str, dict[str, Any]]  # by source, Metadata as JSON with empty fields left out

STATED = "stated"  # manifests and upload forms, where the user typed the values
SIDECAR = "sidecar"  # an XMP file beside it, or an export's record of it
EMBEDDED = "embedded"  # the file itself
MARKED = "marked"  # private by a decision or by an export, which no later import undoes
_ORDER = (STATED, SIDECAR, EMBEDDED, MARKED)  # best first; every other source is a folder or a zip


def claim_of(claims: Claims, source: str) -> Metadata:
    fields = Metadata(**claims.get(source, {}))
    position, credit = fields.position and Position(*fields.position), fields.credit and Credit(*fields.credit)
    return replace(fields, tags=tuple(fields.tags), position=position, credit=credit)


def with_claim(claims: Claims, source: str, metadata: Metadata, only: frozenset[str] | None = None) -> Claims:
    """Replace what `source` says, or `only` some fields of it."""
    if only is not None:
        metadata = replace(claim_of(claims, source), **{name: getattr(metadata, name) for name in only})
    values = {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(metadata).items()}
    updated = {**claims, source: {name: value for name, value in values.items() if value}}
    return {name: claim for name, claim in updated.items() if claim}


def marked_private(claims: Claims, private: bool) -> Claims:
    """Marking it public overrules every source, until one is imported again."""
    for source in [MARKED] if private else list(claims):
        claims = with_claim(claims, source, Metadata(private=private), frozenset({"private"}))
    return claims


def folder_tags(claims: Claims) -> tuple[str, ...]:
    """The tags that are only the names of folders or albums."""
    if not claims.keys() - _ORDER:
        return ()
    typed = {tag for source in _ORDER if source in claims for tag in claim_of(claims, source).tags}
    return tuple(tag for tag in combined(claims).tags if tag not in typed)


def combined(claims: Claims) -> Metadata:
    """What the user typed wins over the file, and the tags of all sources are joined."""
    order = [*(source for source in _ORDER if source in claims), *sorted(claims.keys() - _ORDER)]
    return reduce(Metadata.over, (claim_of(claims, source) for source in order), Metadata())


def columns_of(claims: Claims) -> dict[str, Any]:
    """Of the photo's row."""
    metadata = combined(claims)
    columns = {name: getattr(metadata, name) for name in ("title", "description", "owner", "landmark")}
    columns["latitude"], columns["longitude"] = metadata.position or (None, None)
    columns |= {"tags": list(metadata.tags), "credit": metadata.credit and metadata.credit._asdict()}
    return columns | {"private": bool(metadata.private), "claims": claims}
