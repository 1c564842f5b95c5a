"""Searches of a problem's tree: `first`, `solutions`, `count` and `best`. Importing this loads no compiler."""
