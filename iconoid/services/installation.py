"""One installation of Iconoid: its settings, database and storage. Every use case takes one."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.exc import DatabaseError

from iconoid.catalog.collections import DEFAULT, ensure_collection, list_collections
from iconoid.catalog.database import Database
from iconoid.catalog.dialects import Postgres, Sqlite
from iconoid.catalog.migrating import migrate
from iconoid.errors import Outage, Unavailable
from iconoid.services.backups.keeping import KeptForBackups
from iconoid.services.pairing import pair, require_paired
from iconoid.settings import Settings
from iconoid.storage.blobs import Storage
from iconoid.storage.copies import WithLocalCopies
from iconoid.storage.folder import FolderStorage

if TYPE_CHECKING:
    from iconoid.vision.model import Model


class Installation:
    def __init__(self, settings: Settings) -> None:
        """Attach to data that `open` has prepared."""
        self.settings = settings
        url, data = settings.database_url, settings.data_dir
        self.database = Database(Postgres(url.get_secret_value()) if url else Sqlite(data / "catalog.sqlite"))
        self.storage_place = settings.storage_url or str(data / "collections")
        self.copies = None
        if self.storage_place.startswith("s3://"):
            from iconoid.storage.bucket import BucketStorage

            self.copies = WithLocalCopies(BucketStorage(self.storage_place), data / "copies")
        self.raw_storage: Storage = self.copies or FolderStorage(Path(self.storage_place))  # needs no database
        self.storage: Storage = KeptForBackups(self.raw_storage, self.database)
        self._model: Model | None = None
        self._loading = threading.Lock()

    @classmethod
    def open(cls, settings: Settings) -> "Installation":
        """Create the folders and tables, or bring existing ones up to date."""
        installation = cls.open_unpaired(settings)
        pair(installation.database, installation.raw_storage)
        installation.require_own_storage()
        return installation

    @classmethod
    def open_unpaired(cls, settings: Settings) -> "Installation":
        """For restoring, which looks at what the storage holds for itself."""
        installation = cls(settings)
        database = installation.database
        try:
            for folder in (settings.data_dir, *([] if installation.copies else [Path(installation.storage_place)])):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # they hold people's photos
            migrate(database)
        except OSError as error:
            raise Unavailable(f"cannot keep data in {error.filename}: {error.strerror}") from error
        except (DatabaseError, Outage) as error:
            raise database.unopenable(error) from error
        with database.read() as connection:
            prepared = any(collection.id == DEFAULT for collection in list_collections(connection))
        if not prepared:
            with database.write() as connection:
                ensure_collection(connection, DEFAULT)
        return installation

    def require_own_storage(self) -> None:
        embedded = not (self.settings.database_url or self.settings.storage_url)
        require_paired(self.database, self.raw_storage, self.storage_place, may_be_emptied=embedded)

    def mapped(self, key: str) -> bytes | memoryview:
        """A whole blob. Unless its folder may be a network share, this host's processes share its memory."""
        if self.copies:
            return self.copies.mapped(key)
        if self.settings.storage_url:
            return self.storage.get(key)
        return FolderStorage(Path(self.storage_place)).mapped(key)

    def model(self) -> "Model":
        from iconoid.services.model_files import network_file  # most tasks and commands never load ONNX Runtime
        from iconoid.vision.model import Model

        with self._loading:
            self._model = self._model or Model(network_file(self.settings).read_bytes())
            return self._model
