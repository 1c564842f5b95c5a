"""The specialist for subset sum."""
