"""One installation of Iconoid: its settings, database and storage. Every use case takes one."""

import threading

from sqlalchemy.exc import DatabaseError

from iconoid.catalog.collections import DEFAULT, ensure_collection
from iconoid.catalog.database import Database
from iconoid.errors import Unavailable
from iconoid.services.model_files import network_file
from iconoid.settings import Settings
from iconoid.storage.folder import FolderStorage
from iconoid.vision.model import Model


class Installation:
    def __init__(self, settings: Settings) -> None:
        """Attach to data that `open` has prepared."""
        self.settings = settings
        self.database = Database(settings.data_dir / "catalog.sqlite")
        self.storage = FolderStorage(settings.data_dir / "collections")
        self._model: Model | None = None
        self._loading = threading.Lock()

    @classmethod
    def open(cls, settings: Settings) -> "Installation":
        """Create the data folder, or bring an existing one up to date."""
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds people's photos
            installation = cls(settings)
            installation.database.migrate()
        except OSError as error:
            raise Unavailable(f"cannot keep data in {settings.data_dir}: {error.strerror}") from error
        except DatabaseError as error:
            raise Unavailable(f"cannot open the catalog in {settings.data_dir}: {error.orig}") from error
        with installation.database.write() as connection:
            ensure_collection(connection, DEFAULT)
        return installation

    def model(self) -> Model:
        with self._loading:
            self._model = self._model or Model(network_file(self.settings).read_bytes())
            return self._model
