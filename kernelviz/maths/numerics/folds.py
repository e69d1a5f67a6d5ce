"""Cross-validation fits the same points again and again, so their Gram matrix is offered to the
solvers, whichever method calls them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Fold:
    kernel: Kernel
    X: Floats  # the points to fit
    gram: Callable[[], Floats]  # their K, worked out when it is first wanted

    @contextmanager
    def offered(self) -> Iterator[None]:
        token = _offered.set(self)
        try:
            yield
        finally:
            _offered.reset(token)


_offered: ContextVar[Fold | None] = ContextVar("offered", default=None)


def offered_gram(kernel: Kernel, X: Floats) -> Floats | None:
    """K, if these are a fold's points and kernel. It is shared, and must not be changed."""
    fold = _offered.get()
    return fold.gram() if fold and fold.kernel == kernel and np.array_equal(fold.X, X) else None
