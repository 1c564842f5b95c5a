"""The cluster that `--scheduler` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clew.errors import InputError

CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """Give a client of the Dask scheduler at `address`, or `None` if there is no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask: install Clew with its extra, as in pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client
