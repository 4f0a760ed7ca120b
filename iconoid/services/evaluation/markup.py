"""HTML and SVG as elements, so that users' text stays text."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias
from xml.etree.ElementTree import Element

Child: TypeAlias = Element | str | Iterable["Child"] | None


def el(selector: str, *children: Child, **attributes: object) -> Element:
    """el("p.muted", "Text", aria_label="..."). A child may be None, or many children."""
    tag, *classes = selector.split(".")
    node = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    if classes:
        node.set("class", " ".join(classes))
    for child in _flat(children):
        if isinstance(child, Element):
            node.append(child)
        elif len(node):
            node[-1].tail = (node[-1].tail or "") + child
        else:
            node.text = (node.text or "") + child
    return node


def _flat(children: Iterable[Child]) -> Iterator[Element | str]:
    for child in children:
        if isinstance(child, Element | str):
            yield child
        elif child is not None:
            yield from _flat(child)
