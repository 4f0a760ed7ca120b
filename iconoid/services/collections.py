"""Creates, lists, configures and deletes collections."""

from collections.abc import Mapping

from iconoid.catalog import collections
from iconoid.catalog.database import Record
from iconoid.catalog.leftovers import start_cleanup
from iconoid.catalog.photos import files_of
from iconoid.services.build.option_rules import Value, option_name
from iconoid.services.build.options import BuildOptions, parse_options
from iconoid.services.installation import Installation
from iconoid.services.photos import Deleted, bury


def list_collections(installation: Installation) -> list[Record]:
    with installation.database.read() as connection:
        return collections.list_collections(connection)


def get_collection(installation: Installation, collection: str) -> Record:
    with installation.database.read() as connection:
        return collections.get_collection(connection, collection)


def create_collection(installation: Installation, collection: str) -> Record:
    with installation.database.write() as connection:
        collections.ensure_collection(connection, collection)
        return collections.get_collection(connection, collection)


def change_settings(
    installation: Installation, collection: str, changes: Mapping[str, object]
) -> tuple[Record, Record | None]:
    """A setting that is left out keeps its value. Also returns the job that downsizes the originals, if one starts."""
    with installation.database.write() as connection:
        before = collections.settings_of(collections.get_collection(connection, collection))
        after = before.changed(changes)
        after = after.changed({"build_options": _checked(after.build_options)})
        collections.note_new_answers(connection, collection, settings=after.model_dump())
        job = start_cleanup(connection, collection, sweep=True) if after.downsize and not before.downsize else None
        return collections.get_collection(connection, collection), job


def saved_options(installation: Installation, collection: str) -> BuildOptions:
    """Those of a build that is given none."""
    return BuildOptions().over(collections.settings_of(get_collection(installation, collection)).build_options)


def save_options(installation: Installation, collection: str, changes: Mapping[str, object]) -> None:
    """An option that is left out stays as it was saved, and None forgets one."""
    saved = collections.settings_of(get_collection(installation, collection)).build_options
    changed = saved | {option_name(name): value for name, value in changes.items()}
    change_settings(installation, collection, {"build_options": changed})


def _checked(values: Mapping[str, Value]) -> dict[str, Value]:
    options = parse_options(values)
    options.over({})
    forgotten = {option_name(name) for name, value in values.items() if value is None}
    return {name: value for name, value in options.given.items() if name not in forgotten}


def delete_collection(installation: Installation, collection: str) -> Deleted:
    """Its photos, builds, edits, jobs and bound keys."""
    with installation.database.write() as connection:
        row = collections.get_collection(connection, collection)
        photos = connection.execute(files_of(collection)).all()
        bury(connection, collection, photos)
        collections.delete_collection(connection, row)
        return Deleted(len(photos), start_cleanup(connection, collection, sweep=True))


def sweep_collection(installation: Installation, collection: str) -> Record:
    """The job."""
    with installation.database.write() as connection:
        collections.get_collection(connection, collection)
        return start_cleanup(connection, collection, sweep=True)
