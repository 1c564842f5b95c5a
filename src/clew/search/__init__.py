"""The search algorithms. Each advances in budgeted steps, and leaves limits and threads to the runner."""
