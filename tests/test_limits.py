import re
from pathlib import Path

from iconoid import fetch, limits
from iconoid.api import connections, guard, idempotency, load
from iconoid.api.routes import annotations, common_landmark, google, photos
from iconoid.api.schemas.annotations import LISTED
from iconoid.api.schemas.google import IMAGES_A_REQUEST
from iconoid.catalog.collections import ID_PATTERN
from iconoid.services import keys, landmark_fields, queries, sheets, webhooks
from iconoid.services.evaluation import starting
from iconoid.services.wikimedia import orders
from iconoid.sources import archive, files, label_lists, metadata

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"
UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "megapixels": 10**6}


def highest(model, *fields):
    return [next(rule.le for rule in model.model_fields[name].metadata if hasattr(rule, "le")) for name in fields]


IN_THE_CODE = {
    "a file": [limits.FILE_BYTES],
    "pixels": [limits.PIXELS],
    "memory to decode one": [limits.DECODING_BYTES],
    "processor time to decode one": [limits.DECODING_SECONDS],
    "a picture by URL, in a query or an annotation job": [queries.DOWNLOAD_BYTES, queries.DOWNLOAD_SECONDS],
    "a picture by URL, in a manifest": [fetch.TOTAL_SECONDS],
    "redirects of a URL": [fetch.REDIRECTS],
    "tags of a photo or a landmark": [limits.TAGS],
    "a tag, title, owner or name": [limits.TEXT_LENGTH],
    "a description": [metadata.DESCRIPTION_LENGTH],
    "a photo's id, and its `landmark`": [limits.ID_LENGTH],
    "a collection's name": [max(length for length in range(999) if re.fullmatch(ID_PATTERN, "a" * length))],
    "languages in one edit": [landmark_fields.LANGUAGES],
    "a sidecar": [files.SIDECAR_BYTES],
    "XML tags in an XMP packet, however they are nested": [limits.XML_TAGS],
    "an uploaded zip": [photos.ZIP_BYTES],
    "files in a zip": [archive.ENTRIES],
    "a zip's list of files": [archive.LIST_BYTES],
    "what a zip unpacks to": [archive.EXPANSION, archive.ANY_EXPANSION_BYTES],
    "the URL and the headers": [connections.HEADER_BYTES],
    "a JSON body": [limits.JSON_BYTES],
    "a catalog's spreadsheet": [sheets.SHEET_BYTES],
    "a request in Google's format": [IMAGES_A_REQUEST, google.BODY_BYTES],
    "an annotation job of URLs or ids": [LISTED, annotations.LIST_BYTES],
    "a set of pictures for `common-landmark`": [common_landmark.PICTURES, common_landmark.SET_BYTES],
    "an annotation job of uploads": [annotations.UPLOADS, annotations.UPLOAD_BYTES],
    "an evaluation": [label_lists.LABELS, starting.BUILDS],
    "photo ids in a query string, and items on a page": [limits.ITEMS],
    "an `Idempotency-Key`": [idempotency.KEY_LENGTH],
    "webhooks of a collection": [webhooks.WEBHOOKS, webhooks.URL_LENGTH],
    "a Commons import": highest(orders.CommonsOrder, "limit", "radius", "depth"),
    "time for a request's headers": [connections.HEADER_SECONDS],
    "a body": [load.SLOWEST_BYTES, load.SILENCE_SECONDS],
    "open connections": [connections.CONNECTIONS],
    "a `recognize` key, from each address": [keys.RATE_LIMITS["recognize"]],
    "an `upload` key": [keys.RATE_LIMITS["upload"]],
    "an `admin` key": [keys.RATE_LIMITS["admin"]],
    "a `metrics` key": [keys.RATE_LIMITS["metrics"]],
    "different wrong keys from an address": [guard.WRONG_KEYS],
    "requests": [load.REQUESTS],
    "pictures that wait for a core or are on one": [load.PICTURES_A_CORE],
    "bodies in memory": [load.BODY_BYTES_A_CORE, 2 * load.PICTURE_BYTES],
    "sets of pictures for `common-landmark`": [load.SETS],
    "downloads at once": [load.DOWNLOADS, load.DOWNLOADS // 4],
}


def test_the_page_of_limits_agrees_with_the_code():
    tables = re.findall(r"\| what \| limit \|\n\|---\|---\|\n(.*?)\n\n", PAGE.read_text(), re.DOTALL)
    stated = {
        what: [
            int(number.replace(",", "")) * UNITS.get(unit, 1) for number, unit in re.findall(r"(\d[\d,]*) ?(\w*)", text)
        ]
        for what, text in re.findall(r"^\| (.+) \| (.+) \|$", "\n".join(tables), re.MULTILINE)
    }
    assert stated == IN_THE_CODE
