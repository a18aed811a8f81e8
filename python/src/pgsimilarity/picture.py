"""Draws a query and its hits side by side."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pgsimilarity.polygons import normals_of
from pgsimilarity.records import InputError

COLUMNS = 4
QUERY_COLOUR, HIT_COLOUR = (0.95, 0.6, 0.2), (0.45, 0.65, 0.9)

# The rows are the picture's right, its up, and the direction to the viewer.
VIEW = np.array([[0.8, -0.6, 0.0], [0.3, 0.4, 0.866], [-0.52, -0.693, 0.5]])
LIGHT = np.array([-0.3, 0.55, 0.78])
PIXELS = 360


def draw_mesh(triangles: Any, colour: tuple[float, ...]) -> Any:
    """With a depth buffer, since sorting whole triangles fails on the long ones of CAD parts."""
    corners = triangles @ VIEW.T
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners = (corners - (low + high) / 2) / (high - low)[:2].max() * (PIXELS - 4) + PIXELS / 2
    normals = normals_of(corners)
    depth = np.full((PIXELS, PIXELS), -np.inf)
    image = np.ones((PIXELS, PIXELS, 3))
    for triangle, normal in zip(corners, normals, strict=True):
        if abs(normal[2]) < 1e-9:
            continue
        (left, bottom), (right, top) = (
            triangle[:, :2].min(axis=0).astype(int),
            triangle[:, :2].max(axis=0).astype(int),
        )
        window = np.s_[bottom : top + 1, left : right + 1]
        y, x = (axis + 0.5 for axis in np.ogrid[window])
        shares = [
            ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / normal[2]
            for a, b in (triangle[[1, 2]], triangle[[2, 0]], triangle[[0, 1]])
        ]
        z = np.tensordot(triangle[:, 2], shares, 1)
        seen = (np.min(shares, axis=0) >= 0) & (z > depth[window])
        depth[window][seen] = z[seen]
        image[window][seen] = np.multiply(
            colour, 0.35 + 0.65 * min(1, abs(normal @ LIGHT) / np.linalg.norm(normal))
        )
    return image[::-1]


def draw_molecule(molecule: Any, matched: Mapping[int, float]) -> Any:
    """`matched` says how well some bonds match, up to 1. The better, the deeper the colour."""
    from matplotlib.image import imread
    from rdkit.Chem.Draw import rdMolDraw2D

    colours = {
        bond: tuple(1 - share * (1 - np.array(QUERY_COLOUR))) for bond, share in matched.items()
    }
    canvas = rdMolDraw2D.MolDraw2DCairo(PIXELS, PIXELS)
    rdMolDraw2D.PrepareAndDrawMolecule(
        canvas,
        molecule,
        highlightAtoms=[],
        highlightBonds=list(colours),
        highlightBondColors=colours,
    )
    canvas.FinishDrawing()
    return imread(io.BytesIO(canvas.GetDrawingText()))


def draw(panels: Sequence[tuple[str, Any]], output: Path) -> None:
    """Each panel is a caption and its pixels, or None if its file cannot be read."""
    from matplotlib.figure import Figure

    columns = min(len(panels), COLUMNS)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(2.6 * columns, 3.1 * rows), layout="constrained")
    for place, (caption, pixels) in enumerate(panels):
        axes = figure.add_subplot(rows, columns, place + 1)
        axes.set_axis_off()
        axes.set_title(
            "\n".join(
                textwrap.fill(line, 32, max_lines=2, placeholder="...")
                for line in caption.split("\n")
            ),
            fontsize=9,
            parse_math=False,
        )
        if pixels is None:
            axes.text(0.5, 0.5, "the file cannot be read", ha="center")
        else:
            axes.imshow(pixels)
    try:
        figure.savefig(output, dpi=150, bbox_inches="tight")
    except ValueError as error:
        raise InputError(f"--image: {error}") from error
