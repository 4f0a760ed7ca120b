"""iconoid photos"""

from argparse import Namespace

from iconoid.api.schemas.photos import Photo
from iconoid.catalog.database import Record, pages
from iconoid.cli.jobs import follow_job
from iconoid.cli.terminal import print_table, remark
from iconoid.services import collections, photos
from iconoid.services.installation import Installation
from iconoid.services.records import Records
from iconoid.settings import Settings
from iconoid.sources.text import printable


def list_photos(settings: Settings, arguments: Namespace) -> None:
    records, choice = Records(Installation.open(settings), arguments.collection), _choice(arguments)
    rows = (row for page in pages(lambda after: records.photos(after, 1000, *choice)) for row in page.rows)
    if arguments.json:
        for row in rows:
            print(Photo.of(row).model_dump_json())
    else:
        cells = ((row.id, row.owner, "yes" if row.private else "no", row.title, "; ".join(row.tags)) for row in rows)
        print_table(("id", "owner", "private", "title", "tags"), cells)


def mark_private(settings: Settings, arguments: Namespace) -> None:
    fields = {"private": not arguments.undo}
    changed = photos.change_photos(Installation.open(settings), arguments.collection, _choice(arguments), fields)
    print(f"{len(changed)} marked {'public' if arguments.undo else 'private'}")


def delete(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    finish_deletion(installation, photos.delete_photos(installation, arguments.collection, _choice(arguments)))


def clean_up(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    follow_cleanup(installation, collections.sweep_collection(installation, arguments.collection))


def finish_deletion(installation: Installation, deletion: photos.Deleted) -> None:
    print(f"{deletion.photos} deleted", flush=True)
    follow_cleanup(installation, deletion.job)


def follow_cleanup(installation: Installation, job: Record) -> None:
    remark(f"Cleaned up. Files removed: {follow_job(installation, job).report.get('files', 0)}.")


def _choice(arguments: Namespace) -> photos.Choice:
    return photos.Choice([printable(id) for id in arguments.ids], arguments.owner)
