"""Text that is safe to store and to print."""

import re
import unicodedata

# Control characters, and the lone surrogates that stand for undecodable bytes. Postgres refuses NUL and the latter.
UNSTORABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean_text(text: str) -> str:
    """One line with single spaces, composed so that a name from macOS equals the same name typed."""
    words = (UNSTORABLE.sub("", word) for word in text.split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def printable(name: str) -> str:
    """Escape what `clean_text` would drop, so that different file names stay different."""
    return UNSTORABLE.sub(lambda match: ascii(match[0])[1:-1], name)
