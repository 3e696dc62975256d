"""The means that the paper prints (JMLR 20, 2019, CC BY 4.0), and their comparison with ours."""

import numpy as np

TOLERANCE = 1.5  # points; the authors' own rerun of Table 2 is that far from the printed one

TABLE_1 = {
    "1 and 7": (98.9, 99.1, 98.3, 98.5, 99.1, 99.2),
    "3 and 8": (95.2, 97.0, 96.5, 96.8, 97.0, 97.2),
    "4 and 9": (95.0, 96.5, 95.8, 96.0, 96.8, 96.9),
}
TABLE_2 = {
    "australian": (91.6, 91.5, 92.0, 92.0, 92.3, 91.9, 92.2),
    "blood_transfusion": (73.7, 73.8, 75.5, 74.9, 75.5, 75.4, 75.4),
    "climate_model": (93.8, 94.4, 94.3, 94.3, 94.0, 93.6, 93.9),
    "cylinder": (72.0, 71.2, 72.1, 71.3, 71.8, 71.5, 72.2),
    "heart": (90.4, 90.1, 90.3, 90.6, 90.9, 90.5, 90.7),
    "ionosphere": (85.0, 89.7, 89.2, 90.4, 89.9, 86.0, 87.2),
    "liver_disorders": (60.5, 61.1, 61.7, 61.2, 61.7, 61.1, 61.8),
    "qsar": (90.5, 90.5, 91.0, 90.5, 91.2, 90.6, 91.1),
    "splice": (92.1, 93.0, 93.1, 92.5, 92.6, 92.0, 92.5),
    "thoracic_surgery": (61.7, 61.5, 64.6, 64.4, 64.3, 64.0, 64.6),
}
TABLE_3 = (69.92, 70.69, 70.56, 70.90, 70.71, 71.20, 70.40)
FIGURE_2_INTERVAL = (0.009, 0.008, 0.162)  # a radius that covers the risk, and the bounds there


def beside_printed(results, printed):
    """A cell for each column of the trials' results. Those far from the printed mean are bold."""
    for mean, deviation, theirs in zip(results.mean(0), results.std(0), printed, strict=True):
        cell = f"{mean:.1f} ± {deviation:.1f} ({theirs:.1f})"
        yield cell if abs(mean - theirs) <= TOLERANCE else f"**{cell}**"


def worst_difference(means, printed):
    differences = np.abs([means[name] - printed[name] for name in means])
    return (
        f"{(differences <= TOLERANCE).sum()} of {differences.size} cells are within {TOLERANCE} "
        f"points of the printed mean. The largest difference is {differences.max():.1f}."
    )
