"""Several models on the same points."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.colouring import Pixels, pack, rgb
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.picture import Picture, PictureRequest
from kernelviz.analysis.request import Notice, Request

HATCH = "#c2185b"
DARK_HATCH = "#ff9ec4"


class Disagreement(NamedTuple):
    pair: tuple[int, int]  # the places of the two models
    pixels: Pixels
    share: float  # of the view


class Comparison(NamedTuple):
    pictures: list[Picture | Notice]
    disagreement: Disagreement | None


@dataclass(frozen=True)
class ComparisonRequest(Request[Comparison]):
    pictures: tuple[PictureRequest, ...]
    pair: tuple[int, int]
    hatch_spacing: int  # pixels

    @property
    def subject(self) -> object:
        return [request.problem for request in self.pictures]

    def stages(self, fits: FitCache) -> Iterator[Comparison]:
        runs = [request.results(fits) for request in self.pictures]
        pictures = [next(run) for run in runs]
        for index, run in enumerate(runs):
            first = pictures[index]
            if isinstance(first, Picture) and not first.is_exact:
                yield Comparison(list(pictures), None)
                *_, pictures[index] = run
        yield Comparison(pictures, self._disagreement(pictures))

    def compute(self, fits: FitCache) -> Comparison:
        pictures = [request.final(fits) for request in self.pictures]
        return Comparison(pictures, self._disagreement(pictures))

    def _disagreement(self, pictures: list[Picture | Notice]) -> Disagreement | None:
        two = [pictures[i] for i in set(self.pair) if 0 <= i < len(pictures)]
        labels = [
            p.fit.scene_labels(p.labels)  # a user's model may know classes that have no points
            for p in two
            if isinstance(p, Picture) and p.fit.classifies and p.labels is not None
        ]
        if len(labels) < 2:
            return None
        differ = np.asarray(labels[0] != labels[1])[::-1]
        diagonal = np.add.outer(*(np.arange(n, dtype=np.int16) for n in differ.shape))
        stripe = diagonal % self.hatch_spacing < max(1, self.hatch_spacing // 4)
        shade = rgb(DARK_HATCH if self.pictures[0].is_dark else HATCH)
        pixels = np.where(stripe, pack(shade, 0.6), pack(shade, 0.1)) * differ
        return Disagreement(
            self.pair, np.ascontiguousarray(pixels, np.uint32), float(differ.mean())
        )
