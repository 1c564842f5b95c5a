"""N-Queens: the textbook model, its verifier, and the specialists."""
