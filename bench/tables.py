"""Prints Markdown tables."""

import numpy as np
from numpy.typing import ArrayLike


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def percent(shares: ArrayLike) -> str:
    return f"{100 * np.asarray(shares).mean():.1f}"


def print_spread(name: str, values: list[float]) -> None:
    """The 5th percentile, the median and the 95th."""
    print_row(name, *(f"{value:.3f}" for value in np.percentile(values, (5, 50, 95))))
