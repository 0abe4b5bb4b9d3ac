"""The file through which the host hands items to perception, and the matrices of its calls."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import abl_pb2 as pb


class Shape(NamedTuple):
    """The extent of one item. A vector of n features is n channels of one pixel."""

    channels: int
    height: int
    width: int

    @property
    def is_vector(self) -> bool:
        return self.height == self.width == 1


def shape_of(items: pb.Items) -> Shape:
    return Shape(items.channels, items.height, items.width)


def open_items(items: pb.Items) -> NDArray[Any]:
    """Maps the file, as count x channels x height x width."""
    stored = {"uint8": "u1", "float32": "<f4"}[items.type]
    return np.memmap(os.fsdecode(items.path), stored, "r", shape=(items.count, *shape_of(items)))


def from_matrix(matrix: pb.Matrix) -> NDArray[np.float32]:
    return np.array(matrix.values, np.float32).reshape(-1, max(matrix.columns, 1))


def to_matrix(rows: NDArray[np.float32]) -> pb.Matrix:
    return pb.Matrix(columns=rows.shape[1], values=rows.ravel().tolist())
