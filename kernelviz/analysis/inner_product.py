"""The two vectors under the chosen inner product. This is quick enough for the GUI thread."""

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.geometry import Axiom, Geometry, axioms, kernel_axioms
from kernelviz.scene.scene import Scene


def metric(scene: Scene) -> Floats:
    """The A of xᵀAy. For a kernel it is I: the plane itself keeps its ordinary shape."""
    return np.array(scene.vectors.matrix) if scene.vectors.product == "matrix" else np.eye(2)


def gram(scene: Scene, V: Floats, W: Floats | None = None) -> Floats:
    W = V if W is None else W
    return scene.kernel.gram(V, W) if scene.vectors.product == "kernel" else V @ metric(scene) @ W.T


def geometry(scene: Scene) -> Geometry:
    return Geometry.of(gram(scene, np.array([scene.vectors.x, scene.vectors.y])))


def checked_axioms(scene: Scene) -> tuple[Axiom, ...]:
    if scene.vectors.product == "kernel":
        return kernel_axioms(scene.kernel.gram, *np.array([scene.vectors.x, scene.vectors.y]))
    return axioms(metric(scene))


def broken_axioms(scene: Scene) -> list[Axiom]:
    return [axiom for axiom in checked_axioms(scene) if not axiom.holds]
