"""The specialist for N-Queens."""
