"""Subset sum: which amounts add up to a target."""
