"""The checkpoint file: a ZIP archive of `checkpoint.json` and any NumPy arrays as `.npy`. It holds no code.

ZIP's checksums catch damage. A new file is written whole beside the old one and then takes its name, so a kill
or a full disk leaves the last good one.
"""

import contextlib
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import IO, Any

from clew.errors import InputError
from clew.version import __version__

FORMAT = "clew checkpoint"
VERSION = 1
RECORD = "checkpoint.json"
# Python refuses to read or write long integers in decimal, so they are stored as {"hex": "0x..."}.
LARGEST_DECIMAL = 10**100


def write(path: str, record: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """Replace the checkpoint at `path`, or raise `OSError` and leave it as it was."""
    draft = f"{path}.new"
    try:
        with open(draft, "wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                text = json.dumps(_encode({"format": FORMAT, "version": VERSION, "clew": __version__, **record}))
                archive.writestr(RECORD, text, zipfile.ZIP_DEFLATED, compresslevel=1)
                for name in arrays:
                    _write_array(archive, name, arrays[name])
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


class Archive(Mapping[str, Any]):
    """An open checkpoint: its `record`, and its arrays by name, each read when it is asked for."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._copy: IO[bytes] | None = None
        with self._refusing_damage():
            self._zip = zipfile.ZipFile(path)
            try:
                self.record = self._read_record()
            except BaseException:
                self.close()
                raise

    def _read_record(self) -> dict[str, Any]:
        record: dict[str, Any] = _decode(json.loads(self._zip.read(RECORD)))
        if record["format"] != FORMAT:
            raise KeyError(FORMAT)
        if record["version"] > VERSION:
            raise InputError(f"{self._path} was saved by a later release, Clew {record['clew']}: upgrade to open it")
        return record

    def __getitem__(self, name: str) -> Any:
        import numpy as np

        if name not in self:
            raise KeyError(name)
        with self._refusing_damage(), self._zip.open(f"{name}.npy") as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    def __contains__(self, name: object) -> bool:
        return f"{name}.npy" in self._zip.NameToInfo

    def __iter__(self) -> Iterator[str]:
        return (name.removesuffix(".npy") for name in self._zip.namelist() if name != RECORD)

    def __len__(self) -> int:
        return len(self._zip.namelist()) - 1

    def verify(self) -> None:
        """Check every checksum now, and not after hours of search."""
        with self._refusing_damage():
            if self._zip.testzip() is not None or sorted(self) != sorted(self.record["arrays"]):
                raise zipfile.BadZipFile

    def let_go(self) -> None:
        """Close the file, since Windows replaces none that is open. The arrays are read from a copy with no name."""
        self.close()
        if len(self):
            try:
                self._copy = tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(self._path)))  # noqa: SIM115
                with open(self._path, "rb") as file:
                    shutil.copyfileobj(file, self._copy)
                self._zip = zipfile.ZipFile(self._copy)
            except OSError:  # The disk is full, so no save could replace the file either.
                self._zip = zipfile.ZipFile(self._path)

    def close(self) -> None:
        self._zip.close()
        if self._copy:
            self._copy.close()

    @contextlib.contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (PermissionError, IsADirectoryError) as error:
            raise InputError(f"{self._path}: {error.strerror}") from None
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, TypeError, ValueError, RuntimeError):
            raise InputError(f"{self._path} is damaged, or is not a checkpoint; it was left as it is") from None


def _write_array(archive: zipfile.ZipFile, name: str, array: Any) -> None:
    import numpy as np

    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)


def _encode(value: Any) -> Any:
    if isinstance(value, int):
        return {"hex": hex(value)} if abs(value) > LARGEST_DECIMAL else value
    if isinstance(value, (tuple, list)):  # It may hold millions of states.
        return [item if type(item) is str else _encode(item) for item in value]
    return {key: _encode(item) for key, item in value.items()} if isinstance(value, Mapping) else value


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item) for item in value)
    if isinstance(value, dict):
        return int(value["hex"], 16) if value.keys() == {"hex"} else {key: _decode(item) for key, item in value.items()}
    return value
