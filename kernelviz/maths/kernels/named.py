"""The kernels that have a name. An entry here gives one its text form, controls and tests."""

from kernelviz.maths.kernels.base import Kernel
from kernelviz.maths.kernels.dot_product import Cosine, Linear, Polynomial, Sigmoid
from kernelviz.maths.kernels.stationary import RBF, Exponential, Matern, Periodic, RationalQuadratic

KERNELS: dict[str, type[Kernel]] = {
    kind.name: kind
    for kind in (
        Linear,
        Polynomial,
        RBF,
        Exponential,
        Matern,
        RationalQuadratic,
        Periodic,
        Cosine,
        Sigmoid,
    )
}
