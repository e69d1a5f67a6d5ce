"""Small lopsided scenes, written as version 1 files, so that no flip or swap goes unseen."""

import json
from dataclasses import dataclass, field, replace
from itertools import cycle

import numpy as np

OPTIONS = {
    "kernel_layer": False,
    "bumps": False,
    "residuals": False,
    "samples": "none",
    "alpha_marks": True,
    "noise_band": True,
    "component": 0,
    "gram_trio": False,
    "gram_by_class": True,
    "score": 0,
    "lift": 1.0,
    "turn": 0.5,
    "tilt": 0.25,
    "disagreement": [0, 1],
    "tuned": [0, -1],
}
VECTORS = {
    "x": [3, 1],
    "y": [1, 2],
    "matrix": [[2, 0.5], [0.5, 1]],
    "product": "dot",
    "figure": "angle",
    "snap": True,
}
NAMES = ("ash", "birch", "cedar", "elm")
COLOURS = ("#0072b2", "#cc79a7", "#e69f00", "#009e73")


@dataclass(frozen=True, eq=False)
class Scene:
    xy: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray
    kernel: str = "rbf(gamma=0.7)"
    method: str = "centroid"
    centre: tuple = (0, 0)
    spread: tuple = (1, 1)
    view: tuple = (-3, 3.5, -2.5, 3)  # left, right, bottom, top
    probe: tuple = (0.4, -0.9)
    names: tuple = NAMES
    pinned: tuple = ()  # of (kernel, method)
    options: dict = field(default_factory=dict)
    vectors: dict = field(default_factory=dict)

    @classmethod
    def of(cls, xy, labels=0, held_out=(), **settings):
        is_held_out = np.isin(np.arange(len(xy)), held_out)
        return cls(np.array(xy, float), np.broadcast_to(labels, len(xy)), is_held_out, **settings)

    def but(self, **changes):
        return replace(self, **changes)

    def showing(self, **options):
        return replace(self, options=self.options | options)

    def without(self, point):
        kept = np.arange(len(self.xy)) != point
        return replace(
            self, xy=self.xy[kept], labels=self.labels[kept], held_out=self.held_out[kept]
        )

    def in_units(self, centre, spread):
        """The same scene to the kernel, with other numbers on its axes."""
        corners = np.reshape(self.view, (2, 2)).T * spread + centre
        return replace(
            self,
            xy=self.xy * spread + centre,
            probe=tuple(np.multiply(self.probe, spread) + centre),
            view=tuple(corners.T.ravel()),
            centre=centre,
            spread=spread,
        )

    @property
    def training(self):
        return np.flatnonzero(~self.held_out)

    @property
    def colours(self):
        return [COLOURS[label] for label in self.labels]

    def write(self, path):
        points = zip(self.xy.tolist(), self.labels.tolist(), self.held_out.tolist(), strict=True)
        scene = {
            "format": "kernelviz scene",
            "version": 1,
            "kernel": self.kernel,
            "method": self.method,
            "pinned": [{"kernel": kernel, "method": method} for kernel, method in self.pinned],
            "columns": ["girth", "height", "tree"],
            "classes": [{"name": n, "colour": c} for n, c in zip(self.names, cycle(COLOURS))],
            "scaling": {
                "standard": self.spread != (1, 1),
                "centre": self.centre,
                "spread": self.spread,
            },
            "view": dict(zip(("left", "right", "bottom", "top"), self.view, strict=True)),
            "probe": self.probe,
            "vectors": VECTORS | self.vectors,
            "options": OPTIONS | self.options,
            "points": [[x, y, label, held_out] for (x, y), label, held_out in points],
        }
        path.write_text(json.dumps(scene), encoding="utf-8")
        return path


def _grove(labels, held_out):
    """Classes that overlap, in no order, with room enough that no marker hides another."""
    centres = np.array([(-1, 0.9), (0, 0), (1.3, 0.6), (0, -1)])
    random, xy = np.random.default_rng(5), []
    while len(xy) < len(labels):
        place = (centres[labels[len(xy)]] + random.uniform(-1.5, 1.5, 2)).round(2)
        if all(np.hypot(*place - other) > 0.3 for other in xy):
            xy.append(place)
    return Scene.of(xy, labels, held_out)


# No point is a birch, so a class's number is not its place among the classes in use.
PLAIN_TWO = _grove([0, 2, 2, 0, 0] * 5, held_out=[1, 4, 7, 13, 20])
PLAIN_THREE = _grove([3, 0, 2, 0, 3, 0, 2, 3, 0] * 4, held_out=[0, 2, 5, 6, 10, 13, 15, 22, 29])
TWO = PLAIN_TWO.in_units(centre=(120, 14), spread=(20, 3))
THREE = PLAIN_THREE.in_units(centre=(120, 14), spread=(20, 3))
ONE_CLASS = TWO.but(method="one_class(nu=0.45)", kernel="rbf(gamma=0.2)")

_x = np.array([0.3, -2.1, 1.4, -0.6, 2.6, -1.5, 0.8, 2.0, -1.0, -2.5, 1.1, -0.1])
_t = np.array([0.9, -0.5, 0.4, -0.3, -0.9, -1.2, 1.3, 0.1, -1.1, 0.2, 0.5, 0.1])
WAVE = Scene.of(np.column_stack([_x, _t]), held_out=[2, 5], method="gp(noise=0.3)").in_units(
    centre=(50, 200), spread=(4, 30)
)
