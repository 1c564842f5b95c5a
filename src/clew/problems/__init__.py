"""The built-in problems. Each is a plain textbook model, with a tuned specialist and a verifier beside it."""

from clew.problems.queens.model import Queens
from clew.problems.subsets import Subsets

__all__ = ["Queens", "Subsets"]
