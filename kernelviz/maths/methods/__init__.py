"""The methods. An entry in METHODS gives one its text form, controls and tests."""

from kernelviz.errors import InputError
from kernelviz.maths.methods.base import Method
from kernelviz.maths.methods.centroid import Centroid
from kernelviz.maths.methods.gp import GaussianProcess
from kernelviz.maths.methods.pca import PCA
from kernelviz.maths.methods.ridge import Ridge, RidgeRegression
from kernelviz.maths.methods.svm import SVM, SVR, OneClass
from kernelviz.maths.syntax import construct, mistake, name_of, parse

__all__ = [
    "METHODS",
    "PCA",
    "SVM",
    "SVR",
    "Centroid",
    "GaussianProcess",
    "Method",
    "OneClass",
    "Ridge",
    "RidgeRegression",
    "as_method",
]

METHODS: dict[str, type[Method]] = {
    kind.name: kind
    for kind in (Centroid, Ridge, SVM, OneClass, PCA, RidgeRegression, SVR, GaussianProcess)
}


def as_method(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if not isinstance(method, str):
        raise InputError("A method must be text, such as 'svm(C=1)'.")
    tree = parse(method, "method", METHODS, hints=METHODS)
    name = name_of(tree)
    if name not in METHODS:
        raise mistake(tree, "A method is one name with its parameters, such as svm(C=1).")
    return construct(METHODS[name], tree)
