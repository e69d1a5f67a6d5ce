"""The classes of scikit-learn that solve the same problems as our methods."""

from typing import Any

from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.methods.gp import GaussianProcess
from kernelviz.maths.methods.gp_classifier import GPClassifier
from kernelviz.maths.methods.nu_svm import NuSVM
from kernelviz.maths.methods.nu_svr import NuSVR
from kernelviz.maths.methods.ridge import RidgeRegression
from kernelviz.maths.methods.svm import SVM
from kernelviz.maths.methods.svr import SVR


def counterpart(method: Method, kernel: Kernel, columns: int) -> Any:
    """An unfitted estimator for rows of so many columns, or None.

    Two that look alike are left out. `OneClassSVM` puts the points of the boundary on either side
    of it, and `KernelPCA` chooses other signs.
    """
    from sklearn import gaussian_process, kernel_ridge, svm  # a second's work, so not at launch

    from kernelviz.maths.sklearn_kernels import as_arguments, as_object

    given = as_arguments(kernel, columns)
    match method:
        case SVM() if not method.has_hard_margin:  # no C is large enough for every set of points
            weights = "balanced" if method.is_balanced else None
            # Without break_ties, equal votes would go to the first class.
            return svm.SVC(C=method.C, class_weight=weights, break_ties=True, **given)
        case SVR():
            return svm.SVR(C=method.C, epsilon=method.epsilon, **given)
        case NuSVM():  # its scores are divided by the margin, which magnifies the solver's error
            return svm.NuSVC(nu=method.nu, tol=1e-6, break_ties=True, **given)
        case NuSVR():
            return svm.NuSVR(nu=method.nu, C=method.C, **given)
        case GPClassifier():
            return gaussian_process.GaussianProcessClassifier(
                as_object(kernel, columns), optimizer=None
            )
        case RidgeRegression():
            return kernel_ridge.KernelRidge(alpha=method.lam, **given)
        case GaussianProcess():
            return gaussian_process.GaussianProcessRegressor(
                as_object(kernel, columns), alpha=method.noise**2, optimizer=None
            )
    return None
