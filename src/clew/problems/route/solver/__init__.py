"""The specialist for routes."""
