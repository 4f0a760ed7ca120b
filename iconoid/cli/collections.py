"""iconoid collections"""

from argparse import Namespace

from iconoid.api.schemas.base import listing
from iconoid.api.schemas.collections import Collection
from iconoid.catalog.database import Record
from iconoid.cli.photos import finish_deletion, follow_cleanup
from iconoid.cli.terminal import print_table
from iconoid.services import collections
from iconoid.services.installation import Installation
from iconoid.settings import Settings
from iconoid.validation import assignments


def list_collections(settings: Settings, arguments: Namespace) -> None:
    _show(collections.list_collections(Installation.open(settings)), arguments.json)


def create(settings: Settings, arguments: Namespace) -> None:
    _show([collections.create_collection(Installation.open(settings), arguments.name)], arguments.json)


def change_settings(settings: Settings, arguments: Namespace) -> None:
    changes = assignments(arguments.changes, "setting")
    installation = Installation.open(settings)
    row, job = collections.change_settings(installation, arguments.name, changes)
    _show([row], arguments.json)
    if job:
        follow_cleanup(installation, job)


def delete(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    finish_deletion(installation, collections.delete_collection(installation, arguments.name))


def _show(rows: list[Record], as_json: bool) -> None:
    found = [Collection.model_validate(row) for row in rows]
    if as_json:
        print(listing(found).model_dump_json())
    else:
        shown = [each.model_dump(mode="json") for each in found]
        for settings in (each["settings"] for each in shown):
            settings["build_options"] = " ".join(f"{n}={v}" for n, v in settings["build_options"].items()) or None
        header = "id", "published", *shown[0]["settings"]
        print_table(header, [(each["id"], each["published"], *each["settings"].values()) for each in shown])
