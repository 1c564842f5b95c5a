"""The specialist for Hamiltonian cycles and paths."""
