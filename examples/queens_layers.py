"""N-Queens breadth first. Layer k is the safe ways to fill the first k rows, so the last layer is the solutions.

Queens is `graded`: a placement can be reached at one depth only, so no earlier layer is kept.
"""

import clew
from clew.problems import Queens

if __name__ == "__main__":
    result = clew.layers(Queens(8))
    for rows, placements in enumerate(result.layers):
        print(f"{rows} queens {placements:>4} {'#' * (placements // 10)}")
    print("the first solution:", next(iter(result.last)))
