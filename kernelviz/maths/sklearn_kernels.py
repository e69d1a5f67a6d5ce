"""Our kernels as scikit-learn's estimators take them. Importing this imports scikit-learn."""

from typing import Any

from sklearn.gaussian_process import kernels as theirs

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Function, Kernel
from kernelviz.maths.kernels.composite import Constant, Product, Sum
from kernelviz.maths.kernels.dot_product import Linear, Polynomial, Sigmoid
from kernelviz.maths.kernels.stationary import RBF, Exponential, Matern, Periodic, RationalQuadratic
from kernelviz.maths.kernels.text import KernelLike, as_kernel


class TypedKernel(theirs.Kernel):
    """Any of our kernels, as a kernel of scikit-learn's that has nothing to tune."""

    def __init__(self, kernel: KernelLike) -> None:
        self.kernel = kernel

    def __call__(self, X: Floats, Y: Floats | None = None, eval_gradient: bool = False) -> Any:
        K = as_kernel(self.kernel).gram(X, Y)
        return (K, K[:, :, None][:, :, :0]) if eval_gradient else K

    def diag(self, X: Floats) -> Floats:
        return as_kernel(self.kernel).diag(X)

    def is_stationary(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"TypedKernel({self.kernel!r})"


def as_arguments(kernel: Kernel, columns: int) -> dict[str, Any]:
    """For `SVC` and `KernelRidge`, which know four kernels by name."""
    match kernel:
        case RBF(gamma=gamma):
            return {"kernel": "rbf", "gamma": gamma}
        case Linear():
            return {"kernel": "linear"}
        case Polynomial(degree=degree, c=c):
            return {"kernel": "poly", "degree": int(degree), "gamma": 1, "coef0": c}
        case Sigmoid(gamma=gamma, c=c):
            return {"kernel": "sigmoid", "gamma": gamma, "coef0": c}
    return {"kernel": as_object(kernel, columns)}


def as_object(kernel: Kernel, columns: int) -> Any:
    """One of `sklearn.gaussian_process.kernels`, which any estimator can call on two arrays."""
    match kernel:
        case Sum(left=left, right=right):
            return as_object(left, columns) + as_object(right, columns)
        case Product(left=left, right=right):
            return as_object(left, columns) * as_object(right, columns)
        case Constant(weight=weight):
            return theirs.ConstantKernel(weight)
        case RBF(gamma=gamma):
            return theirs.RBF((2 * gamma) ** -0.5)
        case Exponential(gamma=gamma):
            return theirs.Matern(1 / gamma, nu=0.5)
        case Matern(nu=nu, length=length):
            return theirs.Matern(length, nu=nu)
        case RationalQuadratic(alpha=alpha, length=length):
            return theirs.RationalQuadratic(length, alpha)
        case Periodic(period=period, length=length) if columns == 1:  # theirs is of ‖x − y‖
            return theirs.ExpSineSquared(length, period)
        case Linear():
            return theirs.DotProduct(0, "fixed")
        case Polynomial(degree=degree, c=c) if c >= 0:
            return theirs.DotProduct(c**0.5, "fixed") ** int(degree)
    has_text = not any(isinstance(part, Function) for part in kernel.parts())
    return TypedKernel(str(kernel) if has_text else kernel)
