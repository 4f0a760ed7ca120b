"""iconoid details"""

from argparse import Namespace
from typing import NamedTuple

from iconoid.api.schemas.base import listing
from iconoid.api.schemas.details import Detail
from iconoid.catalog.landmarks import Catalog
from iconoid.catalog.languages import wanted_languages
from iconoid.cli.names import id_of
from iconoid.cli.terminal import print_table, remark
from iconoid.services.details import trees
from iconoid.services.details.editing import name_detail
from iconoid.services.editing import Editor
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.settings import Settings


class Chosen(NamedTuple):
    """What the arguments `landmark` and `detail` name."""

    current: trees.Trees
    catalog: Catalog
    tree: trees.Tree
    detail: str | None


def choose(settings: Settings, arguments: Namespace) -> Chosen:
    current = trees.Trees(Catalogs(Installation.open(settings)))
    catalog = current.catalogs.current(arguments.collection)
    tree = current.of(catalog, catalog.landmark(id_of(arguments.landmark, catalog.landmarks)))
    detail = vars(arguments).get("detail")
    return Chosen(current, catalog, tree, detail and tree.detail(id_of(detail, tree.details.values())).id)


def list_details(settings: Settings, arguments: Namespace) -> None:
    current, _, tree, _ = choose(settings, arguments)
    photos, languages = current.iconoids(tree.details.values()), wanted_languages(arguments.language)
    details = [Detail.of(tree, detail, photos, languages) for detail in tree.details.values()]
    if arguments.json:
        print(listing(details).model_dump_json())
        return
    rows = []
    for each in details:
        depth = len(list(tree.detail(each.id).lineage())) - 1
        zoom = f"{each.motion.zoom:.1f}x" if each.motion and depth else None
        name = "  " * depth + (each.name or ("(a detail)" if depth else "(a view)"))
        rows.append((each.id, name, each.photos, zoom, each.named_by, each.iconoid and each.iconoid.photo))
    print_table(["id", "name", "photos", "zoom", "named by", "Iconoid"], rows)


def name(settings: Settings, arguments: Namespace) -> None:
    current, _, tree, detail = choose(settings, arguments)
    editor, names = Editor(current.catalogs, arguments.collection, None), {arguments.language: arguments.name or None}
    edit, tree = name_detail(current, editor, tree.landmark.id, detail or "", names)
    print(" › ".join(tree.describe(tree.detail(detail or ""), wanted_languages(arguments.language)).path))
    remark(f"To undo this: iconoid edit undo {edit}")
