"""The specialist for the knapsack."""
