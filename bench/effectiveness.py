"""Repeats the effectiveness table of Zhang's talk on k-n-match (2006).

Every row is a query, and is among its own answers. The score is the share of the 20 answers that
are in the query's class.
"""

import numpy as np
from scipy.spatial.distance import cdist

from bench.database import Database, array_literal
from bench.datasets import DataFolder, Floats, Integers
from bench.tables import print_header, print_row

ANSWERS = 20

# The file, and the talk's figures for frequent k-n-match, IGrid and HCINN
TALK = {
    "Ionosphere": ("ionosphere.csv", "87.5", "80.1", "86"),
    "Segmentation": ("segmentation_2310.csv", "87.3", "79.9", "83"),
    "WDBC": ("wdbc.csv", "92.5", "87.1", ""),
    "Glass": ("glass.csv", "67.8", "58.6", ""),
    "Iris": ("iris.csv", "89.6", "88.9", ""),
}

FREQUENT_MATCHES = f"""
    SELECT ARRAY(SELECT (item).id FROM frequent_k_n_match(NULL::samples, 'value', query.value,
                     k => {ANSWERS}, scale => (SELECT value_range(value) FROM samples)))
    FROM samples query ORDER BY id"""


def frequent_matches(database: Database, points: Floats) -> Integers:
    database.load("samples", "float8[]", map(array_literal, points))
    return np.array([ids for (ids,) in database.run(FREQUENT_MATCHES)])


def nearest_neighbours(points: Floats) -> Integers:
    """Plain Euclidean k-NN, on the same scale."""
    ranges = np.ptp(points, axis=0)
    scaled = points / np.where(ranges > 0, ranges, 1)
    return np.argsort(cdist(scaled, scaled), kind="stable")[:, :ANSWERS]


def igrid_neighbours(points: Floats) -> Integers:
    """IGrid (Aggarwal and Yu, KDD 2000), with theta = 1 and p = 1.

    Each dimension is cut into as many ranges of equal depth as there are dimensions. Two rows
    score in a dimension only if they share its range.
    """
    similarity = np.zeros((len(points), len(points)))
    for values in points.T:
        borders = np.quantile(values, np.linspace(0, 1, points.shape[1] + 1))
        ranges = np.searchsorted(borders[1:-1], values, side="right")
        widths = np.diff(borders)[ranges]
        closeness = 1 - np.abs(values[:, None] - values) / np.where(widths > 0, widths, 1)
        similarity += (ranges[:, None] == ranges) * closeness
    return np.argsort(-similarity, kind="stable")[:, :ANSWERS]


def print_effectiveness(database: Database, data: DataFolder) -> None:
    print_header("Data", "Size", "Ours", "k-NN", "IGrid", "Talk", "Talk: IGrid", "Talk: HCINN")
    for name, (file, *talk) in TALK.items():
        points, labels = data.vectors(file)
        scores = [
            f"{100 * np.mean(labels[answers] == labels[:, None]):.1f}"
            for answers in (
                frequent_matches(database, points),
                nearest_neighbours(points),
                igrid_neighbours(points),
            )
        ]
        shape = "{:,} x {}".format(*points.shape)
        print_row(name, shape, *scores, *talk)
