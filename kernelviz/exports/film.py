"""A film: the frames of a sweep or the pages of a lesson, each drawn just before it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelviz.drawing.recording import Recording


class Slide(NamedTuple):
    recording: Recording
    label: str  # such as "γ = 0.5"

    def pixels(self) -> NDArray[np.uint32]:
        """Rows of 0xRRGGBB."""
        image = self.recording.image()
        words = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
        return words & np.uint32(0xFFFFFF)


@dataclass(frozen=True)
class Film:
    title: str
    slides: Iterator[Slide]
    milliseconds: int  # for each slide, in the tens that a GIF counts in; 0 if it does not play
    loops: bool = False  # the last slide leads on to the first


def channels(pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Words of 0xRRGGBB, with a last axis for blue, green, red and a spare byte."""
    return pixels.astype("<u4", copy=False)[..., None].view(np.uint8)
