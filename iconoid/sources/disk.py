"""Reads files from the disk, with the operating system's errors turned into ours."""

import stat
from pathlib import Path

from iconoid.errors import IconoidError, InvalidInput, NotFound
from iconoid.vision.picture import check_file_size


def read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise InvalidInput("it is a folder, a pipe or a device, not a file")
        check_file_size(status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise explain(error) from error
    except UnicodeEncodeError as error:
        raise InvalidInput("its name cannot be written in this locale: set LC_ALL=C.UTF-8") from error


def explain(error: OSError) -> IconoidError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return NotFound("no such file or folder")
    if isinstance(error, PermissionError):
        return InvalidInput("no permission to read it")
    return InvalidInput(f"it cannot be read: {error.strerror or error}")
