"""The expanding core as a kernel, with its products taken to 128 bits. Importing this module imports Numba."""

from clew.kernels.twins import compiled_twin
from clew.kernels.wide import product_is_less
from clew.problems.knapsack.solver import core

compiled_expand = compiled_twin(core.expand, {core.product_is_less: product_is_less})
