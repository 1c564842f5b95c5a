"""Rush Hour: sliding blocks that keep to their lanes."""
