"""Shortest paths in a network of stops."""
