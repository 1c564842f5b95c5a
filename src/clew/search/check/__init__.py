"""Finding the classic mistakes in a problem's own methods."""
