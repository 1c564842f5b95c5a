"""The calls of a user's own functions, recorded as a tree."""
