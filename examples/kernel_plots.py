"""Draws the figures of docs/kernels.md.

Usage: python examples/kernel_plots.py DATA OUT. The folder DATA holds mcycle.csv.gz (columns times
and accel) and mauna_loa_co2.csv.gz (date as YYYYMMDD, and co2). It needs pandas and Matplotlib.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wasserfit import RegularizedRegressorCV, WassersteinRegressor, WassersteinRegressorCV, kernels

LAST_TRAINING_YEAR = 1994


def regularity(table):
    X, y = table[["times"]].to_numpy(), table.accel.to_numpy()
    grid = np.linspace(0, 62, 600)[:, None]
    choices = {
        "Min: straight between rows": kernels.Min(),
        "Matérn ½: rough": kernels.Matern(8, nu=0.5),
        "Matérn 3/2: one derivative": kernels.Matern(8, nu=1.5),
        "Gaussian: every derivative": kernels.Gaussian(gamma=1 / 64),
    }
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, (title, kernel) in zip(panels, choices.items(), strict=True):
        robust = WassersteinRegressorCV(kernel=kernel).fit(X, y)
        classical = RegularizedRegressorCV(kernel=kernel).fit(X, y)
        axes.plot(X, y, ".", color="0.65")
        axes.plot(grid, robust.predict(grid), label=f"robust, RMSE {-robust.best_score_:.1f}")
        axes.plot(
            grid, classical.predict(grid), "--", label=f"ridge, RMSE {-classical.best_score_:.1f}"
        )
        axes.set_title(title)
        axes.legend(loc="lower right")
    figure.supxlabel("milliseconds after the impact")
    figure.supylabel("acceleration of the head, g")
    return figure


def seasons(table):
    table = table.dropna()
    days = pd.to_datetime(table.date.astype(str), format="%Y%m%d") - pd.Timestamp("1970-01-01")
    years = 1970 + days.dt.days.to_numpy()[:, None] / 365.2425
    y, known = table.co2.to_numpy(), years[:, 0] < LAST_TRAINING_YEAR + 1

    # A sum of kernels is a kernel: a slow trend, plus a shape that repeats each year.
    trend, season = kernels.Gaussian(gamma=1 / 100**2), kernels.Periodic(1.5, period=1)
    K = 100 * trend(years, years[known]) + season(years, years[known])
    model = WassersteinRegressor(kernel="precomputed", radius=0.002).fit(K[known], y[known])

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    whole, recent = figure.subplots(1, 2)
    for axes, shown in ((whole, slice(None)), (recent, years[:, 0] > LAST_TRAINING_YEAR - 4)):
        axes.plot(years[shown], y[shown], ".", color="0.65", markersize=3, label="weekly mean")
        axes.plot(years[shown], model.predict(K[shown]), linewidth=1, label="robust fit")
        axes.axvline(LAST_TRAINING_YEAR + 1, color="black", linestyle=":", label="end of training")
    whole.set_ylabel("CO₂ at Mauna Loa, ppm")
    whole.legend()
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    regularity(pd.read_csv(data / "mcycle.csv.gz")).savefig(out / "regularity.png", dpi=90)
    seasons(pd.read_csv(data / "mauna_loa_co2.csv.gz")).savefig(out / "seasons.png", dpi=90)
