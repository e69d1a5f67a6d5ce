"""scikit-learn keeps a Gaussian process's noise in its kernel. Here it belongs to the method."""

from math import sqrt
from typing import Any, TypeVar

from kernelviz.maths.kernels.from_sklearn import split_noise
from kernelviz.maths.methods import as_method

Text = TypeVar("Text", str, str | None)


def with_noise_in_method(kernel: Any, method: Text) -> tuple[Any, Text]:
    """The same process, with the variance of any added WhiteKernel moved into the method's noise.

    It adds to a noise that the text gives. With any other method, `as_kernel` will refuse.
    """
    signal, variance = split_noise(kernel)
    if signal is kernel:
        return kernel, method
    process = as_method(method or "gp")
    if "noise" not in process.specs():
        return kernel, method
    if method and "(" in method:
        variance += vars(process)["noise"] ** 2
    return signal, str(process.with_value("noise", sqrt(variance)))
