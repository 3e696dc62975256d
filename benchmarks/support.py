"""Fits with a support set: against the fastest generic solver, and on a whole MNIST pair."""

import itertools
import resource
import time

import numpy as np
from sklearn.preprocessing import minmax_scale

from datasets import load, mnist_pair
from generic import fastest_solver
from measure import isolated, milliseconds, summarise, time_wasserfit, times
from pages import Table
from wasserfit import WassersteinClassifier
from wasserfit.support import Ball, Box, Ellipsoid, Polyhedron

# By norm. At these radii the sets bind in most cases.
RADII = {"table": {1: 0.3, 2: 0.1, np.inf: 0.04}, "mnist": {1: 3, 2: 0.3, np.inf: 0.03}}


def data_for(folder, name):
    if name == "mnist":
        return *mnist_pair(folder, 4, 9, rows=100), "hinge"
    X, y = load(folder, name)
    X = minmax_scale(X.toarray() if hasattr(X, "toarray") else X)
    return (X[:400], minmax_scale(y)[:400], "absolute") if name == "concrete" else (X, y, "hinge")


def set_around(points, kind):
    center, size = points.mean(axis=0), points.shape[1]
    if kind == "box":
        return Box(0, 1)
    if kind == "ball":
        return Ball(center, np.linalg.norm(points - center, axis=1).max())
    if kind == "ellipsoid":
        shape = np.linalg.cholesky(np.linalg.inv(np.cov(points.T))).T
        return Ellipsoid(center, shape / np.linalg.norm((points - center) @ shape.T, axis=1).max())
    sums = points.sum(axis=1)
    return [Box(0, 1), Polyhedron([np.ones(size), -np.ones(size)], [sums.max(), -sums.min()])]


def race(folder, cases):
    header = ("data", "set", "norm", "label cost", "wasserfit, ms", "peer, ms", "peer", "ratio")
    table, ratios = Table(*header), []
    for (name, kind, norm), flips in zip(cases, itertools.cycle((False, True))):
        X, y, loss = data_for(folder, name)
        radius = RADII.get(name, RADII["table"])[norm]
        parameters = {
            "loss": loss,
            "radius": radius,
            "norm": norm,
            "label_cost": round(20 * radius, 1) if flips else np.inf,
            "support": set_around(X if loss == "hinge" else np.column_stack([X, y]), kind),
        }
        ours, model = time_wasserfit(X, y, **parameters)
        theirs, winner = fastest_solver(X, y, parameters, model.worst_case_loss_)
        ratios.append(theirs / ours)
        seconds = map(milliseconds, (ours, theirs))
        table.add(name, kind, norm, parameters["label_cost"], *seconds, winner, times(ratios[-1]))
    return table.under(summarise(ratios))


def whole_pair(folder, parameters):
    X, y = mnist_pair(folder, 4, 9, rows=2 * 5842)
    yield None
    start = time.perf_counter()
    model = WassersteinClassifier("hinge", support=Box(0, 1), **parameters).fit(X, y)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    yield f"{time.perf_counter() - start:.0f}", f"{peak:.2f}", f"{model.duality_gap_:.0e}"


def run(folder):
    norms = (1, 2, np.inf)
    boxes = itertools.product(("heart", "ionosphere", "concrete", "mnist"), ["box"], norms)
    others = [*itertools.product(["heart"], ("ball", "ellipsoid", "box and slab"), norms)]
    others += [("concrete", "ellipsoid", 2), ("mnist", "ball", 2), ("mnist", "box and slab", 1)]
    parts = ["A box: " + race(folder, boxes), "Other sets: " + race(folder, others)]
    table = Table("norm", "radius", "label cost", "seconds", "GiB", "gap")
    for norm, radius, label_cost in [
        (1, 3, np.inf),
        (2, 0.1, np.inf),
        (2, 0.5, 5),
        (np.inf, 0.01, np.inf),
    ]:
        parameters = {"norm": norm, "radius": radius, "label_cost": label_cost}
        result = isolated(whole_pair, folder, parameters, limit=300)
        table.add(norm, radius, label_cost, *(result or ["over 300", "", ""]))
    parts.append(table.under("The 11,684 images of 4 and 9, in the pixel box:"))
    return "\n\n".join(parts)
