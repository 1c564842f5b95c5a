"""The specialist for sliding blocks."""
