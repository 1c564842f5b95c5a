"""The cache on disk, for users' compiled methods and for Clew's own kernels. A failure here only slows a start.

An entry is named by a digest of all that went into it, so it never goes stale, and processes may share the folder.
It is sealed with a digest of its name and content, so damage makes it a miss.
"""

import contextlib
import hashlib
import os
from pathlib import Path

from clew.machine import require_writable

# Of each kind.
MOST_ENTRIES = 1000
_SEAL_BYTES = hashlib.sha256().digest_size
_spare: dict[Path, object] = {}


def folder() -> Path:
    if chosen := os.environ.get("CLEW_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("clew", appauthor=False)


def entry_name(kind: str, ingredients: str) -> str:
    return f"{hashlib.sha256(ingredients.encode()).hexdigest()}.{kind}"


def read(name: str) -> bytes | None:
    for home in (folder(), *_spare):
        with contextlib.suppress(OSError):
            sealed = (home / name).read_bytes()
            if sealed[:_SEAL_BYTES] == _seal(name, content := sealed[_SEAL_BYTES:]):
                return content
    return None


def write(name: str, content: bytes, most: int | None = None) -> None:
    """Save an entry whole or not at all, and drop the oldest of too many. A kind that is large says how many."""
    most = most or MOST_ENTRIES
    file = folder() / name
    # A draft has the form of an entry's name, so that one left by a kill is dropped in its turn.
    draft = file.with_stem(os.urandom(len(file.stem) // 2).hex())
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            draft.write_bytes(_seal(name, content) + content)
            os.replace(draft, file)
        finally:
            draft.unlink(missing_ok=True)
        entries = list(file.parent.glob("?" * len(file.stem) + file.suffix))
        if len(entries) > most:
            for entry in sorted(entries, key=os.path.getmtime)[: most // 2]:
                entry.unlink()


def writable_folder() -> Path | None:
    """Return where another process can leave entries for this one: the cache, or else a folder that ends with it."""
    import tempfile

    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        require_writable(folder())
        return folder().absolute()
    with contextlib.suppress(OSError):
        if not _spare:
            made = tempfile.TemporaryDirectory(prefix="clew-", ignore_cleanup_errors=True)
            _spare[Path(made.name)] = made
    return next(iter(_spare), None)


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
