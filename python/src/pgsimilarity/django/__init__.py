"""Fields, distances, an index and a migration operation for Django."""

from pgsimilarity.django.expressions import (
    ChamferDistance,
    ContainmentDistance,
    EarthMoverDistance,
    EdgeMatchingDistance,
    GraphEditDistance,
    HausdorffDistance,
    JaccardDistance,
    MatchingDistance,
    MaxSimDistance,
    NMatchDifference,
    OrientedDistance,
    VertexMatchingDistance,
)
from pgsimilarity.django.fields import AttrgraphField, VecsetField
from pgsimilarity.django.schema import SimilarityExtension, SimilarityIndex

__all__ = [
    "AttrgraphField",
    "ChamferDistance",
    "ContainmentDistance",
    "EarthMoverDistance",
    "EdgeMatchingDistance",
    "GraphEditDistance",
    "HausdorffDistance",
    "JaccardDistance",
    "MatchingDistance",
    "MaxSimDistance",
    "NMatchDifference",
    "OrientedDistance",
    "SimilarityExtension",
    "SimilarityIndex",
    "VecsetField",
    "VertexMatchingDistance",
]
