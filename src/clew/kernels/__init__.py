"""The parts that Clew's own Numba kernels share."""
