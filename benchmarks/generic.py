"""wasserfit's whole `fit` against the solve time alone of the fastest generic conic solver."""

import itertools

import numpy as np

from conic_model import CLASSIFICATION_LOSSES, conic_program, support_program
from datasets import load
from measure import geometric_mean, isolated, milliseconds, time_wasserfit, times
from pages import Table

TIME_LIMIT = 15
RADIUS = 0.01
REGRESSION_LOSSES = ("squared", "absolute", "huber", "epsilon_insensitive", "pinball")
SOLVERS = {
    "CLARABEL": {"tol_gap_rel": 1e-6, "tol_gap_abs": 1e-7, "tol_feas": 1e-6},
    "ECOS": {"reltol": 1e-6, "abstol": 1e-7, "feastol": 1e-6},
    "SCS": {"eps_rel": 1e-6, "eps_abs": 1e-6},
}


def every_loss_and_norm(names, losses):
    """The label cost alternates between infinity and 1."""
    settings = itertools.product(names, losses, (1, 2, np.inf))
    return [(*setting, cost) for setting, cost in zip(settings, itertools.cycle((np.inf, 1)))]


EVERYDAY = [
    *every_loss_and_norm(("heart", "qsar", "splice", "a9a"), CLASSIFICATION_LOSSES),
    *every_loss_and_norm(("winequality_white", "cpusmall"), REGRESSION_LOSSES),
]
OTHER_SHAPES = [
    ("mnist 3v8", "hinge", np.inf, np.inf),
    ("mnist 4v9", "hinge", np.inf, 1),
    ("mnist 1v7", "logistic", np.inf, 1),
    ("leukemia", "hinge", 2, 1),
    ("leukemia", "hinge", 1, np.inf),
    ("leukemia", "logistic", np.inf, np.inf),
    ("reuters", "hinge", 2, 1),
    ("dense 50000x20", "hinge", 2, 1),
]


def solve_time(X, y, parameters, solver, optimum):
    classify = parameters["loss"] in CLASSIFICATION_LOSSES
    make = support_program if "support" in parameters else conic_program
    program = make(X, y, classify=classify, for_scs=solver == "SCS", **parameters)
    program.get_problem_data(solver)
    yield None
    best = np.inf
    for _ in range(3):
        program.solve(solver=solver, warm_start=False, **SOLVERS[solver])
        value = program.value**2 if parameters["loss"] == "squared" else program.value
        if not abs(value - optimum) <= 1e-4 * optimum:
            return
        best = min(best, program.solver_stats.solve_time)
        yield best
        if best > 0.1:
            return


def fastest_solver(X, y, parameters, optimum):
    best, winner = TIME_LIMIT, "time limit"
    for solver in SOLVERS:
        seconds = isolated(solve_time, X, y, parameters, solver, optimum, limit=1.1 * best + 0.3)
        if seconds is not None and seconds < best:
            best, winner = seconds, solver
    return best, winner


def run(folder):
    table = Table(
        "data", "loss", "norm", "label cost", "wasserfit, ms", "peer, ms", "peer", "ratio"
    )
    results = []
    for name, loss, norm, label_cost in EVERYDAY + OTHER_SHAPES:
        X, y = load(folder, name)
        parameters = {"loss": loss, "norm": norm, "label_cost": label_cost, "radius": RADIUS}
        if loss == "pinball":
            parameters["quantile"] = 0.9
        ours, model = time_wasserfit(X, y, **parameters)
        theirs, winner = fastest_solver(X, y, parameters, model.worst_case_loss_)
        results.append((theirs / ours, theirs))
        table.add(
            name,
            loss,
            norm,
            label_cost,
            milliseconds(ours),
            milliseconds(theirs),
            winner,
            times(theirs / ours),
        )

    def summary(part):
        least = min(ratio for ratio, theirs in part if theirs > 0.008)
        mean = geometric_mean([ratio for ratio, _ in part])
        return (
            f"**{times(mean)}** in geometric mean, "
            f"and at least {times(least)} where the peer takes over 8 ms"
        )

    return table.under(
        f"All {len(results)} cases: {summary(results)}.\n"
        f"The first {len(EVERYDAY)} alone: {summary(results[: len(EVERYDAY)])}."
    )
