"""Slips of the pen in a problem's class, each refused with its file and line."""
