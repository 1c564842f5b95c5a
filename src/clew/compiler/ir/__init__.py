"""The typed intermediate form: `types` of Python values, and the `code` that works on their machine words."""
