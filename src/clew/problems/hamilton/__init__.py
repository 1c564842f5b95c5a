"""Hamiltonian cycles and paths: the model, the verifier and the specialists."""
