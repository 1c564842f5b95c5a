"""Benchmarks: each module measures Clew against its peers in one run, and prints a table."""
