"""The descriptions on Flickr and Commons, which are HTML that anybody may have written."""

from lxml import etree

from iconoid.sources.text import clean_text

_BREAKS = ("br", "p", "div", "li", "dd", "dt", "td", "th", "blockquote", "h1", "h2", "h3", "h4")


def plain_text(html: str) -> str:
    """The words that a browser would show, as `clean_text` gives them.

    Not by html.parser, which in some versions of Python takes minutes over a page of unclosed tags.
    """
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, target=_Words())  # type: ignore[arg-type]
    return clean_text(str(etree.fromstring(f"<body>{clean_text(html)}".encode(), parser)))


class _Words:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._in_code = False

    def start(self, tag: str, attributes: object) -> None:
        self.end(tag)
        self._in_code = tag in ("script", "style")

    def end(self, tag: str) -> None:
        self._in_code = False
        if tag in _BREAKS:
            self._parts.append(" ")

    def data(self, text: str) -> None:
        if not self._in_code:
            self._parts.append(text)

    def close(self) -> str:
        return "".join(self._parts)
