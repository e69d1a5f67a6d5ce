"""The numbers that a step shows, and those that its goal is about."""

from dataclasses import dataclass

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.goals import Values
from kernelviz.analysis.measures import measured
from kernelviz.analysis.request import Request
from kernelviz.scene.scene import Scene


@dataclass(frozen=True)
class MeasuresRequest(Request[Values]):
    scene: Scene
    names: frozenset[str]
    is_shown: bool = True  # otherwise its fit must not displace the one that the panels share

    @property
    def subject(self) -> object:
        return self.scene.problem

    def compute(self, fits: FitCache) -> Values:
        fits = fits if self.is_shown else FitCache()
        return {name: measured(name, self.scene, fits) for name in self.names}
