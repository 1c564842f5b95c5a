"""The 0-1 knapsack: the most valuable items that fit a capacity."""
