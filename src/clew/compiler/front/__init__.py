"""From source, and the live objects that it reaches, to the typed IR."""
