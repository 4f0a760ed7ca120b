"""Limits on input, each set above what users really bring. docs/limits.md lists them."""

FILE_BYTES = 200 * 2**20  # a 200-megapixel phone photo takes up to 80 MB
PIXELS = 250_000_000
DECODING_BYTES = 2**30  # of memory
DECODING_SECONDS = 60  # of processor time; a HEIC of 200 megapixels takes about 10
TAGS = 500  # a photo
TEXT_LENGTH = 1000  # characters of a tag, title, owner or name
ID_LENGTH = 200
JSON_BYTES = 2**20
ITEMS = 1000  # on a page, or named in a query string
XML_TAGS = 500_000  # in an XMP packet; each takes some hundred bytes of memory
