"""Other solvers of the 0-1 knapsack, each on one thread. They take whole numbers, and return (chosen, proved)."""


def cp_sat(values, weights, capacity, seconds):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    taken = [model.new_bool_var("") for _ in values]
    model.add(cp_model.LinearExpr.weighted_sum(taken, weights) <= capacity)
    model.maximize(cp_model.LinearExpr.weighted_sum(taken, values))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    if solver.solve(model) != cp_model.OPTIMAL:
        return [], False
    return [item for item, variable in enumerate(taken) if solver.value(variable)], True


def knapsack_solver(values, weights, capacity, seconds):
    """OR-Tools' branch and bound, which its guide uses."""
    from ortools.algorithms.python.knapsack_solver import KnapsackSolver, SolverType

    solver = KnapsackSolver(SolverType.KNAPSACK_MULTIDIMENSION_BRANCH_AND_BOUND_SOLVER, "")
    solver.set_time_limit(seconds)
    solver.init(values, [weights], [capacity])
    solver.solve()
    return [item for item in range(len(values)) if solver.best_solution_contains(item)], solver.is_solution_optimal()


def highs(values, weights, capacity, seconds):
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp

    result = milp(
        -np.array(values, float),
        integrality=np.ones(len(values)),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(np.array([weights], float), ub=capacity),
        options={"mip_rel_gap": 0, "time_limit": seconds},
    )
    return ([], False) if result.status else (np.flatnonzero(result.x > 0.5).tolist(), True)
