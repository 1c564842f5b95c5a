"""Sliding-block puzzles, such as Klotski."""
