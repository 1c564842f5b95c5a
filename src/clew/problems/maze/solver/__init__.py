"""The specialist for mazes."""
