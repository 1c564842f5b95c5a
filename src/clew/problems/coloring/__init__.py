"""Graph colouring: the textbook model, its verifier, and the specialist."""
