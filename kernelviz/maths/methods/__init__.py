"""The methods. Code outside this package knows them only by name and by what they declare."""

from kernelviz.errors import InputError
from kernelviz.maths.methods.base import Group, Method, Task, encode
from kernelviz.maths.methods.centroid import Centroid
from kernelviz.maths.methods.counterparts import counterpart
from kernelviz.maths.methods.gp import GaussianProcess
from kernelviz.maths.methods.gp_classifier import GPClassifier
from kernelviz.maths.methods.kmeans import KMeans
from kernelviz.maths.methods.logistic import Logistic
from kernelviz.maths.methods.nadaraya_watson import NadarayaWatson
from kernelviz.maths.methods.nu_svm import NuSVM
from kernelviz.maths.methods.nu_svr import NuSVR
from kernelviz.maths.methods.one_class import OneClass
from kernelviz.maths.methods.pca import PCA
from kernelviz.maths.methods.perceptron import Perceptron
from kernelviz.maths.methods.ridge import Ridge, RidgeRegression
from kernelviz.maths.methods.svm import SVM
from kernelviz.maths.methods.svr import SVR
from kernelviz.maths.registry import Registry
from kernelviz.maths.syntax import construct, mistake, name_of, parse

__all__ = ["METHODS", "Group", "Method", "Task", "as_method", "counterpart", "encode"]

METHODS = Registry[Method](
    Centroid,
    Ridge,
    SVM,
    NuSVM,
    Perceptron,
    Logistic,
    GPClassifier,
    OneClass,
    KMeans,
    PCA,
    RidgeRegression,
    NadarayaWatson,
    SVR,
    NuSVR,
    GaussianProcess,
)


def as_method(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if not isinstance(method, str):
        raise InputError("A method must be text, such as 'svm(C=1)'.")
    tree = parse(method, "method", METHODS, hints=METHODS)
    name = name_of(tree)
    if name is None or name not in METHODS:
        raise mistake(tree, "A method is one name with its parameters, such as svm(C=1).")
    return construct(METHODS[name], tree)
