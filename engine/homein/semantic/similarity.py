"""Exact search of a project's vectors, on a scale that means the same for any model and any size of project."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from homein.semantic.process import Vectors

SHARPNESS = 2.0
# Tasks of unrelated programs. How near a project comes to most of them is how near it comes to anything by chance.
PROBES = (
    "how the shopping cart total is calculated with discounts",
    "collision detection between the player and moving platforms",
    "where the audio samples are mixed and resampled",
    "crash when the thermostat reports a negative temperature",
    "add support for exporting the calendar to a spreadsheet",
    "how patients are assigned to hospital beds",
    "the learning rate schedule of the neural network",
    "thumbnails are blurry after rotating a photo",
    "shortest route between two train stations",
    "how the kernel schedules threads on idle cores",
    "payroll rounds overtime hours the wrong way",
    "aligning gene sequences against a reference genome",
    "where chess moves are checked for legality",
    "bluetooth pairing fails after the device wakes up",
    "how replicas elect a new leader",
)


@dataclass(frozen=True)
class FileVectors:
    """One content's passages, and how they compare with the probes."""

    key: str
    chunks: Sequence[int]
    vectors: Vectors
    probe_best: Vectors
    probe_moments: tuple[float, float]  # the sum of the similarities, and of their squares

    @classmethod
    def of(cls, key: str, chunks: Sequence[int], vectors: Vectors, probes: Vectors) -> Self:
        near = vectors @ probes.T
        return cls(key, chunks, vectors, near.max(axis=0, initial=-1.0), (float(near.sum()), float((near**2).sum())))


class Similarities:
    """A query against some files. A closeness counts standard deviations above the best match by chance."""

    def __init__(self, query: Vectors, files: Mapping[str, FileVectors]) -> None:
        self._files = {path: file for path, file in files.items() if file.chunks}
        self._chunks: dict[str, Vectors] = {}
        self.closeness: dict[str, float] = {}  # of each file's nearest passage
        self.scores: dict[str, float] = {}  # a soft maximum: several near passages count for more than one
        self.nearest: list[str] = []
        if not self._files:
            return
        held = self._files.values()
        cosines = np.concatenate([file.vectors @ query for file in held])
        mean, mean_square = np.sum([file.probe_moments for file in held], axis=0) / (len(cosines) * len(PROBES))
        chance = np.median(np.max([file.probe_best for file in held], axis=0))
        values = ((cosines - chance) / max(mean_square - mean**2, 1e-8) ** 0.5).astype(np.float32)
        starts = np.cumsum([0, *(len(file.chunks) for file in held)]).tolist()
        self._chunks = {path: values[starts[at] : starts[at + 1]] for at, path in enumerate(self._files)}
        self.closeness = dict(zip(self._files, np.maximum.reduceat(values, starts[:-1]).tolist(), strict=True))
        totals = np.logaddexp.reduceat(SHARPNESS * values, starts[:-1]) / SHARPNESS
        self.scores = dict(zip(self._files, totals.tolist(), strict=True))
        self.nearest = sorted(self.scores, key=lambda path: -self.scores[path])

    def of_chunks(self, path: str) -> dict[int, float]:
        """A file's chunks by number, nearest first."""
        if path not in self._files:
            return {}
        pairs = zip(self._files[path].chunks, self._chunks[path].tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))
