"""The kernels that have a name. An entry here gives one its text form, controls and tests."""

from kernelviz.maths.kernels.base import Kernel
from kernelviz.maths.kernels.dot_product import Cosine, Linear, Polynomial, Sigmoid
from kernelviz.maths.kernels.stationary import RBF, Exponential, Matern, Periodic, RationalQuadratic
from kernelviz.maths.kernels.vocabulary import WORDS
from kernelviz.maths.registry import Registry

KERNELS = Registry[Kernel](
    Linear,
    Polynomial,
    RBF,
    Exponential,
    Matern,
    RationalQuadratic,
    Periodic,
    Cosine,
    Sigmoid,
    reserved=WORDS,
)
