"""Spies: problems that pass each call on to another, and so record what a real search does with it."""
