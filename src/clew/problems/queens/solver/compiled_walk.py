"""The walk as a kernel. Importing this module imports Numba."""

from clew.kernels.bits import popcount, trailing_zeros
from clew.kernels.twins import compiled_twin
from clew.problems.queens.solver import walk

compiled_descend = compiled_twin(walk.descend, {walk.size_of: popcount, walk.lowest_bit: trailing_zeros})
