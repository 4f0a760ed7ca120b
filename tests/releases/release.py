"""A small site as one release of Iconoid stored it, in a folder that is named for the release."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from iconoid.services.backups.manifest import BLOBS
from iconoid.services.backups.restoring import restore_backup
from iconoid.services.installation import Installation
from iconoid.settings import Settings

FOLDER = Path(__file__).parent
BACKUP, CATALOG, MARK, RECORD = "backup.zip", "catalog.sqlite", "mark", "record.json"
QUERY, DELETED = "query.jpg", "deleted.jpg"


class Release(NamedTuple):
    folder: Path

    @property
    def record(self):
        """The `keys` that it gave out, its `replies` by path, and its `answer` to the query."""
        return json.loads(self.read(RECORD))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def in_place(self, site):
        """Opens its data folder. The files are kept only once, in the backup."""
        (storage := site.data / "collections").mkdir(parents=True)
        with ZipFile(self.folder / BACKUP) as archive:
            archive.extractall(site.data, [name for name in archive.namelist() if name.startswith(BLOBS)])
        (site.data / BLOBS).replace(storage)
        shutil.copy(self.folder / MARK, storage / ".site")
        shutil.copy(self.folder / CATALOG, site.data)
        return site.open()

    def restored(self, site):
        """Its rows go into the tables of their time, which the migrations then bring up to date."""
        restore_backup(Installation.open_unpaired(Settings(**site.settings)), self.folder / BACKUP)
        return site.open()


def releases():
    """Oldest first."""
    folders = FOLDER.glob("[0-9]*.*.*")
    return [Release(each) for each in sorted(folders, key=lambda each: list(map(int, each.name.split("."))))]
