"""The built-ins, as the command and the playground find them. No part of one is loaded until it is asked for."""

from typing import Any

from clew.search.builtin import part_of

# Each command's folder, in the order of the playground's tabs.
FOLDERS = {
    "queens": "queens",
    "subsets": "subsets",
    "subset-sum": "subset_sum",
    "reconcile": "reconciliation",
    "knapsack": "knapsack",
    "color": "coloring",
    "hamilton": "hamilton",
    "knight": "knight",
    "maze": "maze",
    "route": "route",
    "klotski": "sliding",
    "rush-hour": "rush_hour",
}


def part(command: str, name: str) -> Any:
    """Load a module of a built-in's folder, such as "command" or "exhibit", or return `None` if there is none."""
    return part_of(f"clew.problems.{FOLDERS[command]}", name)
