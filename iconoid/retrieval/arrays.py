"""Arrays that stay where they are, so that the processes that map one file share its memory."""

import io
import math
import struct
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

_FILE_HEADER = struct.Struct("<26xHH")  # of a zip's member, ending in the lengths of the two fields that follow it


def npz_of(**arrays: Any) -> bytes:
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def arrays_in(npz: bytes | memoryview) -> dict[str, NDArray[Any]]:
    """What `np.savez` wrote, read-only and perhaps unaligned. `np.load` would copy it."""
    arrays = {}
    with ZipFile(_Reader(npz)) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                np.lib.format.read_magic(file)
                shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
                before = _FILE_HEADER.size + sum(_FILE_HEADER.unpack_from(npz, member.header_offset)) + file.tell()
            values = np.frombuffer(npz, dtype, math.prod(shape), member.header_offset + before)
            arrays[member.filename.removesuffix(".npy")] = values.reshape(shape, order="F" if by_column else "C")
    return arrays


class _Reader(io.RawIOBase):
    """io.BytesIO, without its copy."""

    def __init__(self, data: bytes | memoryview) -> None:
        self._data, self._place = memoryview(data), 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = offset + (0, self._place, len(self._data))[whence]
        return self._place

    def readinto(self, target: Any) -> int:
        part = self._data[self._place : self._place + len(target)]
        target[: len(part)] = part
        self._place += len(part)
        return len(part)
