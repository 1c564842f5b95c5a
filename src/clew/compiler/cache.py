"""The cache on disk, for users' compiled methods and for Clew's own kernels. A failure here only slows a start.

An entry is named by a digest of all that went into it, so it never goes stale, and processes may share the folder.
It is sealed with a digest of its name and content, so damage makes it a miss.
"""

import contextlib
import hashlib
import os
from pathlib import Path

# Of each kind.
MOST_ENTRIES = 1000
_SEAL_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    if chosen := os.environ.get("CLEW_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("clew", appauthor=False)


def entry_name(kind: str, ingredients: str) -> str:
    return f"{hashlib.sha256(ingredients.encode()).hexdigest()}.{kind}"


def read(name: str) -> bytes | None:
    try:
        sealed = (folder() / name).read_bytes()
    except OSError:
        return None
    seal, content = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
    return content if seal == _seal(name, content) else None


def write(name: str, content: bytes) -> None:
    """Save an entry whole or not at all, and drop the oldest of too many."""
    import tempfile

    file = folder() / name
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, suffix=file.suffix, delete=False) as draft:
            draft.write(_seal(name, content) + content)
        os.replace(draft.name, file)
        entries = list(file.parent.glob("?" * len(file.stem) + file.suffix))
        if len(entries) > MOST_ENTRIES:
            for entry in sorted(entries, key=os.path.getmtime)[: MOST_ENTRIES // 2]:
                entry.unlink()


def is_writable() -> bool:
    import tempfile

    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError:
        return False
    return True


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
