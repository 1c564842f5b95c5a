import pytest

from clew.search.check import order


@pytest.fixture(autouse=True)
def _one_other_process(monkeypatch):
    """`check` starts Python once for each hash seed, which would be most of the time of these tests."""
    monkeypatch.setattr(order, "HASH_SEEDS", 1)
