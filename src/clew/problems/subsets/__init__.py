"""Every subset of some items."""
