"""Other solvers of subset sum. Each returns the amounts of one match, or `None` if it proves that there is none."""

import time


def cp_sat(amounts, target, seconds):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    taken = [model.new_bool_var(f"x{index}") for index in range(len(amounts))]
    model.add(cp_model.LinearExpr.weighted_sum(taken, amounts) == target)
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    status = solver.solve(model)
    if status == cp_model.UNKNOWN:
        raise TimeoutError
    return (
        None if status == cp_model.INFEASIBLE else [a for a, x in zip(amounts, taken, strict=True) if solver.value(x)]
    )


def dpss(amounts, target, seconds, length):
    """It lists every match up to a length, so it is told the least that has one. Its integers have 32 bits."""
    from dpss import find_subset

    return next(iter(find_subset(amounts, target, length)), None)


def flsss(amounts, target, seconds):
    import numpy as np
    from flsss import gen

    start = time.perf_counter()
    matches = gen(np.array(amounts, np.int64), lo=target, hi=target, n_solutions=1, time_limit=seconds, n_threads=1)
    if not matches and time.perf_counter() - start >= seconds:
        raise TimeoutError
    return [amounts[index] for index in matches[0]] if matches else None
