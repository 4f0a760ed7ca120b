"""What an import would read from an entry, without storing or downloading anything."""

from iconoid.errors import IconoidError
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.metadata import Metadata
from iconoid.vision.picture import check_header


def preview_of(entry: Entry) -> Metadata | Refusal:
    """Only the picture's header is read, so damage further in shows on import."""
    if entry.remote:
        return entry.metadata
    try:
        check_header(data := entry.read())
        embedded, sidecar = entry.describe(data)
    except IconoidError as error:
        return Refusal(entry.origin, str(error))
    described = sidecar.over(embedded) if sidecar else embedded
    return described.over(entry.metadata) if entry.stated is None else entry.metadata.over(described)
