"""Pictures of searches and of their answers."""
