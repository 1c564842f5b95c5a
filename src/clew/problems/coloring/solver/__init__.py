"""The specialist for colouring."""
