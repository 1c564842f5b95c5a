"""The specialist for knight's tours."""
