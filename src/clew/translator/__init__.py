"""The old translator, until the searches have moved to `clew.compiler`."""
